import { Refusal } from "../base/refusal.ts";
import { getChat } from "../board/chats.ts";
import { type Hold, ownHoldKey, setHold } from "../board/runs/holds.ts";
import type { Task } from "../board/tasks/tasks.ts";
import { BARE_ROLE } from "../config/chat-crew.ts";
import { type Role, Roles } from "../config/roles.ts";
import type { Config } from "../config/schema.ts";
import { type Endpoint, endpointNamed, endpointsFor, keylessProvider } from "../models/endpoints.ts";
import { Failover } from "../models/failover.ts";
import { type Model, ProviderError } from "../models/model.ts";
import type { Runtime } from "../runtime.ts";
import type { RunEndpoint } from "./mcp/run-endpoint.ts";
import { rehearsalModel } from "./rehearsal.ts";
import { builtinRunner } from "./runners/builtin.ts";
import type { Runner } from "./runners/runner.ts";

export interface StaffingParts extends Runtime {
  /** The Feishu app being served, if any. */
  appId: string | undefined;
  /** Whether that app is the embedded playground, the only one that the rehearsal model may work for. */
  isPlayground: boolean;
  runEndpoint: RunEndpoint;
}

/** The runner that takes this task in this role, or `undefined` if this process must leave it waiting. */
export type Staffing = (task: Task, role: Role) => Runner | undefined;

/** The machines that take remote roles' runs. */
export interface Workers {
  /** Set by whoever must know when there are more slots. */
  onChange: () => void;
  slotsFor(role: Role): number;
  runnerFor(role: Role): Runner;
}

export function isRemote(config: Config, role: Role): boolean {
  return role.remote && config.queue.url !== "";
}

/** Remote roles go to the workers, and wait where there is no server for those to report to. */
export function staffWithWorkers(parts: StaffingParts, workers: Workers | undefined): Staffing {
  const { board, config, roles, appId } = parts;
  const local = staff({ ...parts, roles: new Roles(roles.all.filter((role) => !isRemote(config, role))) });
  return (task, role) => {
    if (!isRemote(config, role)) return local(task, role);
    return task.chatId === null || getChat(board, task.chatId).appId === appId ? workers?.runnerFor(role) : undefined;
  };
}

/** Also records on the board why roles cannot work, so that cards can say so. */
export function staff({ board, roles, config, locales, appId, isPlayground, runEndpoint }: StaffingParts): Staffing {
  const isRehearsal = isPlayground && endpointNamed(config, "") === undefined;
  const usual = new Map(
    [...roles.all, BARE_ROLE]
      .filter(({ runner }) => runner === "builtin")
      .map((role) => [role, endpointsFor(config, role)]),
  );
  const ownModels = new Map<number, Endpoint[]>();
  const lackOf = (role: Role): Hold => {
    const keyless = !isRehearsal && keylessProvider(config, role);
    if (!keyless) return { kind: "no_model", ...(isRehearsal && { exceptApp: appId }) };
    const { provider, variable } = keyless;
    const detail = locales.get().text("run.key_unset", { role: role.id, provider });
    return { kind: "bad_key", detail, model: provider, variable };
  };
  const publishHolds = (): void => {
    board.store.transaction(() => {
      for (const [taskId, endpoints] of ownModels) setHold(board, ownHoldKey(taskId), failover.holdOn(endpoints));
      for (const role of roles.all) if (!usual.has(role)) setHold(board, role.id, undefined);
      for (const [role, endpoints] of usual)
        setHold(board, role.id, endpoints.length > 0 ? failover.holdOn(endpoints) : lackOf(role));
    });
  };
  const failover = new Failover(publishHolds);
  publishHolds();

  const modelRunner =
    (role: Role, task: Task): Runner =>
    async (assignment) => {
      // The `ai` package is slow to load, and an idle bot has no use for it.
      const { remoteModel } = await import("../models/remote.ts");
      const { model, provider } = task.options;
      const own =
        task.phase === "author" && (model || provider) ? [provider, model].filter(Boolean).join(":") : undefined;
      if (own && (!endpointNamed(config, own) || (provider && !Object.hasOwn(config.providers, provider)))) {
        throw new Refusal("model_not_set_up", { name: own });
      }
      const connect = (endpoint: Endpoint): Model =>
        own ? failingOnRefusal(remoteModel(endpoint, config)) : remoteModel(endpoint, config);
      const endpoints = endpointsFor(config, role, own);
      if (own) ownModels.set(task.id, endpoints);
      if (own) publishHolds();
      const loop = builtinRunner(failover.across(endpoints, connect));
      const hasServers = Object.keys(role.mcp_servers).length > 0;
      const runner = hasServers ? (await import("./mcp/role-servers.ts")).withMcpServers(role, loop) : loop;
      return runner(assignment).finally(() => ownModels.delete(task.id));
    };

  return (task, role) => {
    const chat = task.chatId === null ? undefined : getChat(board, task.chatId);
    if (chat && chat.appId !== appId) return undefined;
    if (role.runner !== "builtin")
      return async (assignment) =>
        (await import("./runners/external/external.ts")).externalRunner(role, runEndpoint)(assignment);
    if (usual.get(usual.has(role) ? role : BARE_ROLE)?.length) return modelRunner(role, task);
    if (!chat || !isRehearsal) return undefined;
    return (assignment) => builtinRunner(rehearsalModel(assignment.context, locales.get(chat.language)))(assignment);
  };
}

/** A model that only one task names holds up no role, so its refusal is that task's failure, and is seen as that. */
function failingOnRefusal(model: Model): Model {
  return (request) =>
    model(request).catch((error: unknown) => {
      throw error instanceof ProviderError && error.kind !== "outage" ? new Error(error.message) : error;
    });
}
