import type { Handlers } from "../src/chat/router.ts";
import { onClick } from "./clicks.ts";
import { type CommandGroups, helpCommand, onJoin } from "./help.ts";
import { onProse } from "./replies.ts";
import { settingsCommands } from "./settings.ts";
import { taskCommands } from "./tasks.ts";
import { verdictCommands } from "./verdicts.ts";
import { workCommands } from "./work.ts";

const groups: CommandGroups = {
  work: workCommands,
  review: verdictCommands,
  tasks: taskCommands,
  settings: settingsCommands,
};

export const handlers: Handlers = {
  commands: [...Object.values(groups).flat(), helpCommand(groups)],
  onProse,
  onClick,
  onJoin,
};
