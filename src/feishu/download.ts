import type { Readable } from "node:stream";
import { parseJson } from "../base/json.ts";
import { MessengerError } from "../chat/messenger.ts";
import { answerSchema, errorFor } from "./errors.ts";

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
