import { redactor } from "../../base/log.ts";

/** A path inside one is some site's, even if the host has a folder of that name. */
const WEB_ADDRESS = String.raw`https?://[^\s<>"'()\\，。；：！？、（）「」“”]+`;
const ABSOLUTE_PATH = new RegExp(
  String.raw`(${WEB_ADDRESS})|(?:file://|(?<![\w.:/…~-]))(?:/[\w.@+-]+){2,}|\b[A-Za-z]:\\[^\s"']+`,
  "g",
);

/** What a viewer is not shown. Plain data, so that it can go to the pool. */
export interface Masks {
  secrets: string[];
  folders: string[];
}

export function masked(text: string, { secrets, folders }: Masks): string {
  return withoutFolders(redactor(secrets)(text), folders);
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

export function withoutPaths(text: string): string {
  return text.replace(ABSOLUTE_PATH, (path, address) => address ?? `…/${path.split(/[/\\]/).at(-1)}`);
}
