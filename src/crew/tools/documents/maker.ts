import { readFileSync } from "node:fs";
import type { Board } from "../../../board/board.ts";
import type { Task } from "../../../board/tasks/tasks.ts";
import { BRAND_FILES, type Brand, NO_BRAND } from "../../../documents/make/brand.ts";
import type { LoadFile, Made } from "../../../documents/make/made.ts";
import { brandOf } from "../../../memory/brand.ts";
import { defineJob, type Job, type JobContext } from "../../../pool/job.ts";
import type { Caps } from "../../../pool/pool.ts";
import { FileStore, type StoredFile, sha256 } from "../../../store/files.ts";
import { Folder } from "../../workspace/folder.ts";

export interface Order {
  /** The task's folder. */
  root: string;
  /** The file to make. */
  name: string;
  /** Its source. */
  text: string;
  brand?: StoredBrand;
}

/** A chat's brand on its way to the pool. `objects` is the folder of the store that holds its files. */
export type StoredBrand = Brand<StoredFile> & { objects: string };

export function brandFor({ board, task }: { board: Board; task: Task }): StoredBrand {
  return { ...brandOf(board, task.chatId), objects: board.files.root };
}

/** An order as its maker gets it. */
export type OpenedOrder = Omit<Order, "brand"> & { brand: Brand };

/** For use in the pool. Each file is read when a maker first asks for it. */
function openBrand(stored: StoredBrand | undefined): Brand {
  if (!stored) return NO_BRAND;
  const brand: Brand = { colours: stored.colours, fonts: stored.fonts };
  for (const kind of BRAND_FILES) {
    const file = stored[kind];
    let bytes: Buffer | undefined;
    const get = (): Buffer | undefined => (bytes ??= file && new FileStore(stored.objects).read(file));
    Object.defineProperty(brand, kind, { get, enumerable: true });
  }
  return brand;
}

export interface MadeFile extends Made {
  hash: string;
  /** The hashes of the files that the maker loaded, by name. */
  loaded: Map<string, string>;
}

/** Declares a job that makes one file, and may load others from the task's folder. Call it as you would `defineJob`. */
export function defineMaker<Options = object>(
  url: string,
  name: string,
  make: (order: OpenedOrder & Options, load: LoadFile, context: JobContext) => Promise<Made>,
  caps: Partial<Caps> = {},
): Job<Order & Options, MadeFile> {
  return defineJob(url, {
    name,
    ...caps,
    async run(order: Order & Options, context) {
      const folder = new Folder(order.root);
      const loaded = new Map<string, string>();
      const load: LoadFile = (file) => {
        const path = folder.existingFile(file);
        const bytes = readFileSync(path);
        loaded.set(folder.nameOf(path), sha256(bytes));
        return bytes;
      };
      const { bytes, warnings } = await make({ ...order, brand: openBrand(order.brand) }, load, context);
      return { bytes, warnings, hash: sha256(bytes), loaded };
    },
  });
}
