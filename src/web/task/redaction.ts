import { homedir } from "node:os";
import { redactor } from "../../base/log.ts";
import { PACKAGE_ROOT } from "../../base/paths.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { secretsOf } from "../../runtime.ts";
import type { Viewer } from "../viewer.ts";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
const ABSOLUTE_PATH = /(?:file:\/\/|(?<![\w.:/…~-]))(?:\/[\w.@+-]+){2,}|\b[A-Za-z]:\\[^\s"']+/g;

/** Nobody is shown a secret, and only an admin where things are on the host. */
export interface Redaction {
  /** For what people and models wrote: hides the folders that Larkcrew knows. */
  prose: (text: string) => string;
  /** For errors and steps, which may quote any folder. */
  log: (text: string) => string;
}

export function redactionFor({ runtime, isAdmin }: Viewer, tasks: Task[]): Redaction {
  const { config, env, home } = runtime;
  const variables = Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) && value) || []);
  const redact = redactor([...secretsOf(config), ...variables]);
  if (isAdmin) return { prose: redact, log: redact };
  const sites = tasks.flatMap(({ options }) => options.site?.path ?? []);
  const folders = [home.root, ...sites, PACKAGE_ROOT, `${homedir()}/`]
    .filter((folder) => folder.length > 3)
    .sort((a, b) => b.length - a.length);
  const prose = (text: string): string =>
    folders.reduce((rest, folder) => rest.replaceAll(folder, folder.endsWith("/") ? "…/" : "…"), redact(text));
  return { prose, log: (text) => prose(text).replace(ABSOLUTE_PATH, (path) => `…/${path.split(/[/\\]/).at(-1)}`) };
}

/** Hidden before it is shortened, since half a secret would not be recognised. */
export function redactedWait(viewer: Viewer, task: Task, hide: Redaction): string {
  const block = task.block && { ...task.block, text: hide.log(task.block.text) };
  return hide.log(viewer.waiting({ ...task, block }) ?? "");
}
