import type { MessageContext } from "../src/chat/context.ts";
import type { Handlers } from "../src/chat/inbound/router.ts";
import type { Command } from "../src/chat/language/command.ts";
import { resendToChat } from "../src/chat/outbound/unsent.ts";
import { answerCommand, submitCommand } from "./commands/answers.ts";
import { attachCommand } from "./commands/attach.ts";
import { brandCommand } from "./commands/brand.ts";
import type { CommandGroups } from "./commands/help.ts";
import { helpCommand, onJoin } from "./commands/help.ts";
import { kanbanCommand } from "./commands/kanban.ts";
import { memoryCommands } from "./commands/memory.ts";
import { planCommand } from "./commands/planner.ts";
import { planSteering } from "./commands/plans.ts";
import { remindCommand } from "./commands/remind.ts";
import { everyCommand } from "./commands/schedules.ts";
import { settingsCommands } from "./commands/settings.ts";
import { delegateCommand, mineCommand } from "./commands/signing.ts";
import { taskCommands } from "./commands/tasks.ts";
import { workCommands } from "./commands/work.ts";
import { runAct } from "./replies/acts.ts";
import { onClick } from "./replies/clicks.ts";
import { perform } from "./replies/perform.ts";
import { intentOf } from "./replies/rules.ts";
import { situationOf } from "./replies/situation.ts";
import { replaceCommand } from "./review/own-versions.ts";
import { restoreCommand, reviseCommand } from "./review/tweaks.ts";
import { approveCommand, rejectCommand } from "./review/verdicts.ts";
import { commandsOfRoles, roleCommand } from "./teaching/roles.ts";
import { doneCommand, todoCommand } from "./todos/commands.ts";

const groups: CommandGroups = {
  work: [...workCommands, planCommand, everyCommand, remindCommand],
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
  tasks: [...taskCommands, todoCommand, doneCommand, answerCommand, submitCommand, ...planSteering, kanbanCommand],
  memory: [...memoryCommands, brandCommand, roleCommand(() => commands)],
  settings: settingsCommands,
};

const commands: Command[] = [...Object.values(groups).flat(), helpCommand(groups)];

/** The bot's own come first, so a command that is added later wins over a chat's role of its name. */
const commandsIn = (ctx: MessageContext): Command[] => [...commands, ...commandsOfRoles(ctx)];

export const handlers: Handlers = {
  commands,
  read(ctx) {
    const situation = situationOf(ctx);
    const intent = intentOf(situation, commandsIn(ctx));
    return intent.kind === "silence" ? undefined : () => perform(ctx, intent, situation, commands);
  },
  act: (ctx) => runAct(ctx, commandsIn(ctx)),
  onClick,
  onJoin(chatText, chat) {
    onJoin(chatText, chat, groups);
    resendToChat(chatText.board, chat.id);
  },
};
