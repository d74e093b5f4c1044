import type { Handlers } from "../src/chat/router.ts";
import { resendToChat } from "../src/chat/unsent.ts";
import { onClick } from "./clicks.ts";
import { attachCommand, replaceCommand } from "./drafts.ts";
import { type CommandGroups, helpCommand, onJoin } from "./help.ts";
import { kanbanCommand } from "./kanban.ts";
import { memoryCommands } from "./memory.ts";
import { planCommand, planSteering } from "./plans.ts";
import { orAsAnswer } from "./prompts.ts";
import { isAnswer, onProse } from "./replies.ts";
import { everyCommand, orOnSchedule } from "./schedules.ts";
import { settingsCommands } from "./settings.ts";
import { delegateCommand, mineCommand } from "./signing.ts";
import { taskCommands } from "./tasks.ts";
import { restoreCommand, reviseCommand } from "./tweaks.ts";
import { approveCommand, rejectCommand } from "./verdicts.ts";
import { workCommands } from "./work.ts";

const groups: CommandGroups = {
  work: [...workCommands, planCommand, everyCommand],
  review: [
    approveCommand,
    rejectCommand,
    reviseCommand,
    restoreCommand,
    replaceCommand,
    attachCommand,
    delegateCommand,
    mineCommand,
  ],
  tasks: [...[...taskCommands, ...planSteering].map(orOnSchedule).map(orAsAnswer), kanbanCommand],
  memory: memoryCommands,
  settings: settingsCommands,
};

export const handlers: Handlers = {
  commands: [...Object.values(groups).flat(), helpCommand(groups)],
  onProse,
  isAnswer,
  onClick,
  onJoin(voice, chat) {
    onJoin(voice, chat);
    resendToChat(voice.board, chat.id);
  },
};
