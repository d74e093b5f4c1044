import { posix } from "node:path";
import { safeName } from "../../base/file-names.ts";

const QUOTED = /["“「`'][^"“「`'\n]*?workspace[/\\]files[/\\]([^"”」`'\n]+)["”」`']/g;
const BARE = /workspace[/\\]files[/\\]([^\s,;，。；、！？"'`“”「」()（）<>]+)/g;
/** Chinese runs on without a space: `…/介绍.md里`. */
const AFTER_EXTENSION = /(?<=\.[A-Za-z0-9]{1,5})\P{ASCII}[^/\\]*$|[.:]+$/u;

/** `参考 workspace/files/旧.md` names something to read, and no place for the result. */
const TO_READ =
  /(?:参[考照见]|根据|基于|依据|[仿按对]照|阅读|读取|\b(?:read|see|from|like|based on))[\s:：]*(?:["“「`'][^"”」`'\n]*["”」`']|workspace[/\\][^\s,;，。；、]*)/gi;

/** The paths under `workspace/files/` that a request names, as in `保存到 workspace/files/文档/介绍.md`. */
export function namedPaths(request: string): string[] {
  const text = request.replace(TO_READ, " ");
  const found = [...text.matchAll(QUOTED), ...text.replace(QUOTED, " ").matchAll(BARE)];
  return found.flatMap(([, typed = ""]) => {
    if (typed.split(/[/\\]/).includes("..")) return [];
    const segments = typed
      .replace(AFTER_EXTENSION, "")
      .split(/[/\\]/)
      .filter((segment) => segment !== "" && segment !== ".");
    return segments.length > 0 ? segments.map(safeName).join("/") : [];
  });
}

/** Where each file goes, for those that a named path is about. A path with no extension is a folder for them all. */
export function assignPaths(paths: string[], names: string[]): Map<string, string> {
  const assigned = new Map<string, string>();
  const free = (): string[] => names.filter((name) => !assigned.has(name));
  const files = paths.filter((path) => posix.extname(path) !== "");
  const sameName = (name: string, path: string): boolean => posix.basename(name) === posix.basename(path);
  const sameType = (name: string, path: string): boolean => posix.extname(name) === posix.extname(path);
  for (const fits of [sameName, sameType]) {
    for (const path of files.filter((file) => ![...assigned.values()].includes(file))) {
      const [name, rival] = free().filter((candidate) => fits(candidate, path));
      if (name && (!rival || fits === sameName)) assigned.set(name, path);
    }
  }
  const folder = paths.find((path) => !files.includes(path)) ?? (files[0] && posix.dirname(files[0]));
  if (folder) for (const name of free()) assigned.set(name, posix.join(folder, name));
  return assigned;
}
