import { freeName } from "../../src/base/file-names.ts";
import { Refusal } from "../../src/base/refusal.ts";
import { fileSize } from "../../src/base/text/shorten.ts";
import { type DocumentLink, documentLinks } from "../../src/chat/cloud-docs/document-links.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { DocumentRef } from "../../src/chat/drive.ts";
import type { Failure } from "../../src/chat/inbound/facts.ts";
import type { StoredFile } from "../../src/store/files.ts";

const MAX_LINKS = 5;
/** From the word in an address to the API's. */
const KINDS: Record<string, DocumentRef["kind"]> = {
  docx: "docx",
  wiki: "wiki",
  sheets: "sheet",
  base: "bitable",
  bitable: "bitable",
};

/** The documents that `text` links to, read as the sender. Those of `aside` are left out if they cannot be had. */
export function readLinkedDocuments(ctx: MessageContext, text: string, aside: string = ""): StoredFile[] {
  const { domain } = ctx.services.config.feishu;
  const required = documentLinks(text, domain);
  if (required.length > MAX_LINKS) throw new Refusal("document_count", { count: required.length, limit: MAX_LINKS });
  const files: StoredFile[] = [];
  for (const link of documentLinks(`${text}\n${aside}`, domain).slice(0, MAX_LINKS)) {
    const file = read(ctx, link);
    if (!(file instanceof Refusal))
      files.push({ ...file, name: freeName(file.name, (name) => files.some((other) => other.name === name)) });
    else if (required.some(({ token }) => token === link.token)) throw file;
  }
  return files;
}

function read(ctx: MessageContext, { kind: written, token, url }: DocumentLink): StoredFile | Refusal {
  const kind = KINDS[written];
  if (!kind) return new Refusal("document_kind", { url });
  const { senderId, chatId, scheduleId } = ctx.message;
  const fact = ctx.know({
    kind: "document",
    ref: { kind, token },
    personId: senderId,
    isOutsider: "isOutsider" in ctx.message && ctx.message.isOutsider === true,
    // A schedule's owner may have left the chat since.
    writingIn: scheduleId ? null : chatId,
  });
  return "error" in fact ? refusalFor(ctx, url, fact) : fact.value;
}

function refusalFor({ services, board }: MessageContext, url: string, { error, withheld }: Failure): Refusal {
  const details = { url, error, bot: services.bot.name, limit: fileSize(board.limits.file_bytes) };
  const known = (["scope", "bot", "person", "kind", "size", "empty"] as const).find((why) => why === withheld);
  return new Refusal(known ? `document_${known}` : "document_unreadable", details);
}
