import type { Board } from "../board/board.ts";
import { getChat } from "../board/chats.ts";
import { type Hold, setHold } from "../board/holds.ts";
import type { Task } from "../board/tasks.ts";
import type { Config } from "../config/schema.ts";
import type { Locales } from "../text/locale.ts";
import type { Model } from "./model.ts";
import { ProviderPause } from "./provider-pause.ts";
import { rehearsalModel } from "./rehearsal.ts";
import type { Role, Roles } from "./roles.ts";
import { builtinRunner } from "./runners/builtin.ts";
import type { Runner } from "./runners/runner.ts";

export interface StaffingParts {
  board: Board;
  roles: Roles;
  config: Config;
  locales: Locales;
  /** The Feishu app being served, if any. */
  appId: string | undefined;
  /** Whether that app is the embedded playground, the only one that the rehearsal model may work for. */
  isPlayground: boolean;
}

/** The runner that takes this task in this role, or `undefined` if this process must leave it waiting. */
export type Staffing = (task: Task, role: Role) => Runner | undefined;

/** Also records on the board why roles cannot work, so that cards can say so. */
export function staff({ board, roles, config, locales, appId, isPlayground }: StaffingParts): Staffing {
  const holdAll = (hold: Hold | undefined): void => {
    board.store.transaction(() => {
      for (const role of roles.all) setHold(board, role.id, hold);
    });
  };
  const hasModel = config.model.url !== "";
  holdAll(hasModel ? undefined : { kind: "no_model", ...(isPlayground && { exceptApp: appId }) });
  const pause = new ProviderPause(board.now, holdAll);
  const runnerOn = (model: Model): Runner => builtinRunner(model, config.limits.run_steps, locales.get("en"));

  return (task, role) => {
    const chat = task.chatId === null ? undefined : getChat(board, task.chatId);
    if (chat && chat.appId !== appId) return undefined;
    if (hasModel) {
      return async (assignment) => {
        // The `ai` package is slow to load, and an idle bot has no use for it.
        const { remoteModel } = await import("./remote-model.ts");
        return runnerOn(
          pause.around(
            remoteModel({
              ...config.model,
              name:
                (assignment.context.run.isReview ? undefined : task.options.model) ?? role.model ?? config.model.name,
            }),
          ),
        )(assignment);
      };
    }
    if (!chat || !isPlayground) return undefined;
    return (assignment) => runnerOn(rehearsalModel(assignment.context, locales.get(chat.language)))(assignment);
  };
}
