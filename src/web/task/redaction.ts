import { homedir } from "node:os";
import { PACKAGE_ROOT } from "../../base/paths.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { type Runtime, secretsOf } from "../../runtime.ts";
import type { Masks } from "./masks.ts";
import { masked, withoutPaths } from "./masks.ts";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;

/** Nobody is shown a secret, and only an admin where things are on the host. */
export interface Redaction {
  masks: Masks;
  /** For what people and models wrote: hides the folders that Larkcrew knows. */
  prose: (text: string) => string;
  /** For errors and steps, which may quote any folder. */
  log: (text: string) => string;
}

export function redactionFor({ runtime, isAdmin }: { runtime: Runtime; isAdmin: boolean }, tasks: Task[]): Redaction {
  const { config, env, home } = runtime;
  const variables = Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) && value) || []);
  const sites = tasks.flatMap(({ options }) => options.site?.path ?? []);
  const folders = isAdmin ? [] : [home.root, ...sites, PACKAGE_ROOT, homedir()];
  const masks = { secrets: [...secretsOf(config), ...variables], folders };
  const prose = (text: string): string => masked(text, masks);
  return { masks, prose, log: isAdmin ? prose : (text) => withoutPaths(prose(text)) };
}

/** Hidden before it is shortened, since half a secret would not be recognised. */
export function redactedWait(viewer: { waiting(task: Task): string | undefined }, task: Task, hide: Redaction): string {
  const block = task.block && { ...task.block, text: hide.log(task.block.text) };
  return hide.log(viewer.waiting({ ...task, block }) ?? "");
}
