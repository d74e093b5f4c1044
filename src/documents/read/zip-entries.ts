import { type UnzipFileInfo, unzipSync } from "fflate";
import { tryDecodeText } from "../../base/text/decode.ts";
import { errorText } from "../../base/text/shorten.ts";
import { MAX_UNPACKED_MB } from "./bounds.ts";
import { damaged, passwordProtected, tooLarge } from "./problems.ts";

export interface ZipEntry extends UnzipFileInfo {
  /** The name as its owner sees it. */
  path: string;
  read(): Buffer;
}

/** A zip's directory. Nothing is unpacked until an entry is read. */
export function listEntries(name: string, bytes: Buffer): ZipEntry[] {
  const found: UnzipFileInfo[] = [];
  try {
    unzipSync(bytes, { filter: (entry) => found.push(entry) < 0 });
  } catch (error) {
    throw damaged(name, errorText(error));
  }
  const paths = pathsOf(found.map((entry) => entry.name));
  return found.map((entry, at) => ({
    ...entry,
    path: paths[at] ?? entry.name,
    read() {
      checkUnpackedSize(name, [entry]);
      try {
        const [content = []] = Object.values(unzipSync(bytes, { filter: (each) => each.name === entry.name }));
        return Buffer.from(content);
      } catch (error) {
        throw damaged(name, errorText(error));
      }
    },
  }));
}

/** fflate does not look at this flag, and would give the scrambled bytes. The directory is at the zip's end. */
export function hasPassword(bytes: Buffer, entries: ZipEntry[]): boolean {
  let at = bytes.length;
  return entries.some(() => {
    at = bytes.lastIndexOf("PK\x01\x02", at - 1, "latin1");
    return at >= 0 && ((bytes[at + 8] ?? 0) & 1) === 1;
  });
}

/** The file at `path` in a zip, where the path may lead on through further zips. */
export function unpack(name: string, bytes: Buffer, path: string): Buffer {
  const entries = listEntries(name, bytes);
  if (hasPassword(bytes, entries)) throw passwordProtected(name);
  const entry = entries.find((each) => each.path === path);
  if (entry) return entry.read();
  const inner = entries.find((each) => /\.zip$/i.test(each.path) && path.startsWith(`${each.path}/`));
  if (!inner) throw new Error(`${name} holds no ${path}. Read ${name} itself for its list of files.`);
  return unpack(`${name}/${inner.path}`, inner.read(), path.slice(inner.path.length + 1));
}

/** fflate unpacks no more than an entry declares, so understating a size gains nothing. */
export function checkUnpackedSize(name: string, entries: { originalSize: number }[]): void {
  const megabytes = entries.reduce((sum, each) => sum + each.originalSize, 0) / 2 ** 20;
  if (megabytes > MAX_UNPACKED_MB)
    throw tooLarge(name, `it unpacks to ${Math.ceil(megabytes)} MB and the limit is ${MAX_UNPACKED_MB} MB`);
}

/**
 * Chinese Windows writes names in GBK and macOS in unflagged UTF-8; fflate takes both for Latin-1.
 * They are decoded together, since one short name says little about its encoding.
 */
function pathsOf(names: string[]): string[] {
  const raw = names.filter(
    (name) => /[\x80-\xff]/.test(name) && Buffer.from(name, "latin1").toString("latin1") === name,
  );
  const decoded = raw.length ? tryDecodeText(Buffer.from(raw.join("\n"), "latin1"))?.split("\n") : undefined;
  const known = new Map(raw.map((name, at) => [name, decoded?.[at]]));
  return names.map((name) => (known.get(name) ?? name).replaceAll("\\", "/").normalize());
}
