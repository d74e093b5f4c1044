import { existsSync, readFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";

/** A document, with its bytes or with the folder of the file store that holds them. */
export type Source = { name: string; hash: string } & ({ bytes: Buffer } | { objects: string; size: number });

// A document's pages are kept in a folder named for its hash, so that all who look at one version share one conversion.

/** Pages are drawn this many at a time, when one of them is first wanted. */
export const BATCH = 12;

export interface Finding {
  page: number;
  /** An English sentence that a model can act on. */
  text: string;
}

export interface Pages {
  count: number;
  isDeck: boolean;
  /** The first page's height over its width. */
  shape: number;
  /** Only for a PPTX whose layout could be checked. */
  findings?: Finding[];
}

export class PageCache {
  readonly index: string;
  readonly pdf: string;
  readonly folder: string;

  constructor(root: string, hash: string) {
    this.folder = join(root, hash);
    this.index = join(this.folder, "pages.json");
    this.pdf = join(this.folder, "document.pdf");
  }

  /** `undefined` until the document has been converted. */
  read(): Pages | undefined {
    return existsSync(this.index) ? JSON.parse(readFileSync(this.index, "utf8")) : undefined;
  }

  picture(page: number): string {
    return join(this.folder, `${page}.jpg`);
  }
}

/** Removes the pages, last drawn before that time, of each file that is not kept: a draft that nobody handed in. */
export async function prunePages(root: string, before: number, isKept: (hash: string) => boolean): Promise<void> {
  for (const hash of existsSync(root) ? await readdir(root) : []) {
    const { folder } = new PageCache(root, hash);
    if (!isKept(hash) && (await stat(folder)).mtimeMs < before) await rm(folder, { recursive: true, force: true });
  }
}
