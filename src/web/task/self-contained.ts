import { posix } from "node:path";
import { getMimeType } from "hono/utils/mime";
import { tryDecodeText } from "../../base/text/decode.ts";
import type { StoredFile } from "../../store/files.ts";
import { fileMeant, pictureMeant } from "./contents.ts";
import type { Scene } from "./parts.tsx";

const INLINED_BYTES = 20 * 2 ** 20;
const SOURCE = /(\bsrc=["'])([^"'<>]{1,300})(?=["'])/gi;
const CSS_URL = /(\burl\(["']?)([^"'<>()]{1,300})(?=["']?\))/gi;

export const typeOf = ({ name }: StoredFile): string => getMimeType(name.toLowerCase()) ?? "application/octet-stream";

/** A sandboxed page sends no cookie, so its own style sheets and pictures have to travel inside it. */
export function selfContained({ viewer, hide }: Scene, files: StoredFile[], page: StoredFile, bytes: Buffer): string {
  let room = INLINED_BYTES;
  const take = (file: StoredFile | undefined): Buffer | undefined => {
    if (!file || file.size > room) return undefined;
    room -= file.size;
    return viewer.runtime.board.files.read(file);
  };
  const textOf = (content: Buffer): string => hide.prose(tryDecodeText(content) ?? content.toString());
  const dataUrl = (from: StoredFile, href: string): string | undefined => {
    const picture = pictureMeant(files, from, href);
    const content = take(picture);
    return picture && content && `data:${typeOf(picture).split(";")[0]};base64,${content.toString("base64")}`;
  };
  const withPictures = (from: StoredFile, text: string): string =>
    [SOURCE, CSS_URL].reduce(
      (rest, pattern) => rest.replace(pattern, (_, start, href) => start + (dataUrl(from, href) ?? href)),
      text,
    );
  return (
    withPictures(page, textOf(bytes))
      .replace(/<link\s[^<>]{1,600}>/gi, (tag) => {
        const attribute = (name: string): string => new RegExp(`\\s${name}=["']([^"']+)`, "i").exec(tag)?.[1] ?? "";
        const sheet = fileMeant(files, page, attribute("href"));
        const content = sheet && posix.extname(sheet.name) === ".css" ? take(sheet) : undefined;
        if (!sheet || !content) return tag;
        return `<style media="${attribute("media")}">${withPictures(sheet, textOf(content))}</style>`;
      })
      // A browser may open a connection for these before it asks the policy.
      .replace(/<(link|i?frame)(?=[\s/>])/gi, "<x-$1")
  );
}
