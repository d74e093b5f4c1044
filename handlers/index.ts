import type { Handlers } from "../src/chat/inbound/router.ts";
import { resendToChat } from "../src/chat/outbound/unsent.ts";
import { type CommandGroups, helpCommand, onJoin } from "./commands/help.ts";
import { kanbanCommand } from "./commands/kanban.ts";
import { memoryCommands } from "./commands/memory.ts";
import { planCommand, planSteering } from "./commands/plans.ts";
import { everyCommand, orOnSchedule } from "./commands/schedules.ts";
import { settingsCommands } from "./commands/settings.ts";
import { delegateCommand, mineCommand } from "./commands/signing.ts";
import { taskCommands } from "./commands/tasks.ts";
import { workCommands } from "./commands/work.ts";
import { onClick } from "./replies/clicks.ts";
import { orAsAnswer } from "./replies/prompts.ts";
import { isAnswer, onProse } from "./replies/replies.ts";
import { attachCommand, replaceCommand } from "./review/own-versions.ts";
import { restoreCommand, reviseCommand } from "./review/tweaks.ts";
import { approveCommand, rejectCommand } from "./review/verdicts.ts";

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
  onJoin(chatText, chat) {
    onJoin(chatText, chat);
    resendToChat(chatText.board, chat.id);
  },
};
