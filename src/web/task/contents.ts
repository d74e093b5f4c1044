import { posix } from "node:path";
import { storedTextJob } from "../../documents/read/stored.job.ts";
import type { StoredFile } from "../../store/files.ts";
import { taskPath } from "../viewer.ts";
import { kindOf } from "./file-kinds.ts";
import { memo } from "./memo.ts";
import type { Scene } from "./parts.tsx";

/** More than a page shows, so that a secret is hidden before a cut can halve it. */
const CHARS_READ = 120_000;
const texts = memo<Promise<string | undefined>>(8 * 2 ** 20);

/** `versionId` says whose pictures, style sheets and neighbours a page is shown with. */
export function filePath(
  taskId: number,
  { hash, name }: StoredFile,
  as?: "preview" | "text" | "pages",
  versionId?: number,
): string {
  const encoded = encodeURIComponent(Buffer.from(posix.basename(name)).toString());
  return `${taskPath(taskId)}/file/${hash}/${encoded}${as ? `?as=${as}` : ""}${versionId ? `&in=${versionId}` : ""}`;
}

/** The start of its text, redacted. `undefined` for a file that holds none, or is damaged. */
export async function textIn({ viewer, task, hide }: Scene, file: StoredFile): Promise<string | undefined> {
  const isPlain = kindOf(file) !== "document";
  const input = { root: viewer.runtime.home.objects, file, isPlain, chars: CHARS_READ };
  const text = await texts(`${file.hash} ${isPlain}`, Math.min(file.size, CHARS_READ) + 200, () =>
    storedTextJob(input, { chat: task.chatId }).catch(() => undefined),
  );
  return text && hide.prose(text);
}
