import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { PACKAGE_ROOT } from "../../base/paths.ts";

const FOLDER = join(PACKAGE_ROOT, "src/playground/page");
const MEDIA_TYPES: Record<string, string> = { ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Only a name that the folder lists is read, so no request can name a path. */
export function readAsset(name: string): { text: string; mediaType: string } | undefined {
  const mediaType = MEDIA_TYPES[extname(name)];
  if (!mediaType || !readdirSync(FOLDER).includes(name)) return undefined;
  return { text: readFileSync(join(FOLDER, name), "utf8"), mediaType: `${mediaType}; charset=utf-8` };
}

/** The page's HTML, with each `[[key]]` filled in. */
export function renderShell(values: Record<string, string>): string {
  return readFileSync(join(FOLDER, "index.html"), "utf8").replace(/\[\[(\w+)\]\]/g, (_slot, key: string) => {
    const value = values[key];
    if (value === undefined) throw new Error(`The playground's locale has no page.${key}`);
    return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  });
}
