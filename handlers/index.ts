import type { Handlers } from "../src/chat/router.ts";
import { onClick } from "./clicks.ts";
import { type CommandGroups, helpCommand, onJoin } from "./help.ts";
import { kanbanCommand } from "./kanban.ts";
import { onProse } from "./replies.ts";
import { settingsCommands } from "./settings.ts";
import { taskCommands } from "./tasks.ts";
import { approveCommand, rejectCommand } from "./verdicts.ts";
import { workCommands } from "./work.ts";

const groups: CommandGroups = {
  work: workCommands,
  review: [approveCommand, rejectCommand],
  tasks: [...taskCommands, kanbanCommand],
  settings: settingsCommands,
};

export const handlers: Handlers = {
  commands: [...Object.values(groups).flat(), helpCommand(groups)],
  onProse,
  onClick,
  onJoin,
};
