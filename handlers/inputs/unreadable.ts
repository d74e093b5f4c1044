import { Refusal } from "../../src/base/refusal.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { isMeantToBeRead } from "../../src/documents/read/check.job.ts";
import type { StoredFile } from "../../src/store/files.ts";

/** Says which files cannot be read, and lets the work go on with the rest. */
export function tellUnreadable(ctx: MessageContext, files: StoredFile[]): void {
  const lines = troubles(ctx, files);
  const text = ctx.chatText.text("chat.unreadable", { files: lines.join("\n") });
  // A handler may read its inputs twice.
  if (lines.length > 0 && !ctx.answers.includes(text)) ctx.tell(text);
}

/** Work on files of which none can be read would only end in a question. */
export function refuseIfNoneReadable(ctx: MessageContext, files: StoredFile[]): void {
  const lines = troubles(ctx, files);
  if (lines.length > 0 && lines.length === files.length)
    throw new Refusal("files_unreadable", { files: lines.join("\n") });
}

/** A line for each, with what to do. A check that fails or runs out of time stops nothing. */
function troubles(ctx: MessageContext, files: StoredFile[]): string[] {
  return files.flatMap(({ name, hash, size }) => {
    if (!hash || !isMeantToBeRead(name)) return [];
    const fact = ctx.know({ kind: "problem", chatId: ctx.chat.id, file: { name, hash, size } });
    return "value" in fact && fact.value
      ? ctx.chatText.text(`unreadable.${fact.value.why}`, { name, ...fact.value })
      : [];
  });
}
