import type { Readable } from "node:stream";
import { z } from "zod";
import { safeName } from "../../base/file-names.ts";
import { parseJson } from "../../base/json.ts";
import { type Messenger, MessengerError } from "../../chat/messenger.ts";
import { answerSchema, errorFor, parseAnswer } from "../errors.ts";
import { Calls, type Connection } from "./connection.ts";
import type { Family } from "./family.ts";
import { IM_ERRORS } from "./messages.ts";

export const FILES: Family = {
  scopes: [{ name: "im:resource", feature: "files", isRequired: true, or: ["im:resource:upload"] }],
  errors: [{ codes: [234007], trouble: "operator" }, ...IM_ERRORS],
};

const fileSchema = z.object({ file_key: z.string().min(1) });
const pictureSchema = z.object({ image_key: z.string().min(1) });

export function fileCalls(connection: Connection): Pick<Messenger, "upload" | "uploadPicture" | "download"> {
  const calls = new Calls(connection, FILES);
  return {
    async upload(name, bytes) {
      const data = { file_type: "stream", file_name: safeName(name), file: bytes } as const;
      return parseAnswer(fileSchema, await calls.sdk(({ im }, auth) => im.file.create({ data }, auth))).file_key;
    },

    async uploadPicture(bytes) {
      const data = { image_type: "message", image: bytes } as const;
      return parseAnswer(pictureSchema, await calls.sdk(({ im }, auth) => im.image.create({ data }, auth))).image_key;
    },

    download(messageId, { key, type }, maxBytes) {
      // The SDK puts path values in unencoded.
      const payload = { path: { message_id: messageId, file_key: encodeURIComponent(key) }, params: { type } };
      return calls.sdk(async ({ im }, auth) => readDownload(await im.messageResource.get(payload, auth), maxBytes));
    },
  };
}

interface Download {
  headers: Record<string, string | undefined>;
  getReadableStream(): Readable;
}

/** Stops past `maxBytes`. A refusal can come as HTTP 200, and must not pass for the file. */
export async function readDownload(download: Download, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of download.getReadableStream()) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) break;
    }
  } catch {
    throw new MessengerError("outage", "download cut off");
  }
  const bytes = Buffer.concat(chunks);
  const { "content-type": type, "content-disposition": fileName } = download.headers;
  const isAnswer = type?.startsWith("application/json") && !fileName;
  const answer = isAnswer ? answerSchema.safeParse(parseJson(bytes.toString())).data : undefined;
  if (answer?.code) throw errorFor({ status: 200, ...answer });
  return bytes;
}
