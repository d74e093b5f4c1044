import { posix } from "node:path";
import { getMimeType } from "hono/utils/mime";
import { tryDecodeText } from "../../base/text/decode.ts";
import { defineJob } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";
import { fileMeant, pictureMeant } from "./file-kinds.ts";
import { type Masks, masked } from "./masks.ts";

const INLINED_BYTES = 20 * 2 ** 20;
const SOURCE = /(\bsrc=["'])([^"'<>]{1,300})(?=["'])/gi;
const CSS_URL = /(\burl\(["']?)([^"'<>()]{1,300})(?=["']?\))/gi;
const LINK = /<a(\s(?:[^<>]{0,600}?\s)?)href\s*=\s*(?:"([^"<>]{1,300})"|'([^'<>]{1,300})'|([^\s"'<>]{1,300}))/gi;

export const typeOf = ({ name }: StoredFile): string => getMimeType(name.toLowerCase()) ?? "application/octet-stream";

interface Site {
  /** The file store's folder. */
  root: string;
  page: StoredFile;
  /** What was handed in with the page, and where the board shows each. */
  files: (StoredFile & { address: string })[];
  masks: Masks;
}

export const selfContainedJob = defineJob(import.meta.url, { name: "preview page", run: selfContained });

/** A sandboxed page sends no cookie, so its own style sheets and pictures have to travel inside it. */
function selfContained({ root, page, files, masks }: Site): string {
  const store = new FileStore(root);
  let room = INLINED_BYTES;
  const take = (file: StoredFile | undefined): Buffer | undefined => {
    if (!file || file.size > room) return undefined;
    room -= file.size;
    return store.read(file);
  };
  const textOf = (content: Buffer): string => masked(tryDecodeText(content) ?? content.toString(), masks);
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
    withPictures(page, textOf(store.read(page)))
      // For the same reason a link opens in the whole window. Of two targets, a browser takes the first.
      .replace(LINK, (tag, start: string, ...quoted: (string | undefined)[]) => {
        const href = quoted[0] ?? quoted[1] ?? quoted[2] ?? "";
        const address = fileMeant(files, page, href)?.address;
        const fragment = /#[^"]*/.exec(href)?.[0] ?? "";
        return address ? `<a target="_top"${start}href="${address.replaceAll("&", "&amp;")}${fragment}"` : tag;
      })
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
