import { homedir } from "node:os";
import { redactor } from "../../base/log.ts";
import { PACKAGE_ROOT } from "../../base/paths.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { type Runtime, secretsOf } from "../../runtime.ts";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
/** A path inside one is some site's, even if the host has a folder of that name. */
const WEB_ADDRESS = String.raw`https?://[^\s<>"'()\\，。；：！？、（）「」“”]+`;
const ABSOLUTE_PATH = new RegExp(
  String.raw`(${WEB_ADDRESS})|(?:file://|(?<![\w.:/…~-]))(?:/[\w.@+-]+){2,}|\b[A-Za-z]:\\[^\s"']+`,
  "g",
);

/** Nobody is shown a secret, and only an admin where things are on the host. */
export interface Redaction {
  /** For what people and models wrote: hides the folders that Larkcrew knows. */
  prose: (text: string) => string;
  /** For errors and steps, which may quote any folder. */
  log: (text: string) => string;
}

export function redactionFor({ runtime, isAdmin }: { runtime: Runtime; isAdmin: boolean }, tasks: Task[]): Redaction {
  const { config, env, home } = runtime;
  const variables = Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) && value) || []);
  const redact = redactor([...secretsOf(config), ...variables]);
  if (isAdmin) return { prose: redact, log: redact };
  const sites = tasks.flatMap(({ options }) => options.site?.path ?? []);
  const folders = [home.root, ...sites, PACKAGE_ROOT, homedir()];
  return {
    prose: (text) => withoutFolders(redact(text), folders),
    log: (text) => withoutPaths(withoutFolders(redact(text), folders)),
  };
}

/** Only where a path begins with the whole folder: with a home of /root, `src/root/a.ts` and `/rooted` are left alone. */
export function withoutFolders(text: string, folders: string[]): string {
  const known = folders
    .map((folder) => folder.replace(/[/\\]$/, ""))
    .filter((folder) => folder.length > 3 && text.includes(folder))
    .sort((a, b) => b.length - a.length)
    .map((folder) => folder.replace(/[^\w/]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`));
  if (known.length === 0) return text;
  // A tool's result is JSON, in which a new line ends in the letter n.
  const pattern = new RegExp(`(${WEB_ADDRESS})|(?<=^|[^\\w.-]|\\\\[nt])(?:${known.join("|")})(?![\\w-])`, "g");
  return text.replace(pattern, (_, address) => address ?? "…");
}

function withoutPaths(text: string): string {
  return text.replace(ABSOLUTE_PATH, (path, address) => address ?? `…/${path.split(/[/\\]/).at(-1)}`);
}

/** Hidden before it is shortened, since half a secret would not be recognised. */
export function redactedWait(viewer: { waiting(task: Task): string | undefined }, task: Task, hide: Redaction): string {
  const block = task.block && { ...task.block, text: hide.log(task.block.text) };
  return hide.log(viewer.waiting({ ...task, block }) ?? "");
}
