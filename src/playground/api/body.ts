import type { IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import busboy from "busboy";
import { parseJson } from "../content/accept.ts";
import { MEGABYTE } from "../tenant/settings.ts";

// Above every limit of the API, so that what is cut off here is still refused as too large.
const KEPT_BYTES = 31 * MEGABYTE;

/** A body that cannot be read is `undefined`, and fails the endpoint's own validation. */
export async function readBody(incoming: IncomingMessage): Promise<{ body: unknown; size: number }> {
  if (incoming.headers["content-type"]?.startsWith("multipart/form-data")) {
    return { body: await readMultipart(incoming).catch(() => undefined), size: 0 };
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= KEPT_BYTES) chunks.push(chunk);
  }
  return { body: parseJson(Buffer.concat(chunks).toString()), size };
}

/** The SDK sends a file part with no filename, which `formData()` would decode as text and so corrupt. */
async function readMultipart(incoming: IncomingMessage): Promise<Record<string, string | Buffer>> {
  const parts = new Map<string, string | Buffer>();
  const parser = busboy({ headers: incoming.headers, limits: { fileSize: KEPT_BYTES, files: 1, fields: 10 } });
  parser.on("field", (name, value) => parts.set(name, value));
  parser.on("file", (name, file) => {
    const chunks: Buffer[] = [];
    file.on("data", (chunk: Buffer) => chunks.push(chunk));
    file.on("end", () => parts.set(name, Buffer.concat(chunks)));
    file.on("error", (error) => parser.destroy(error));
  });
  incoming.on("error", (error) => parser.destroy(error));
  await finished(incoming.pipe(parser));
  return Object.fromEntries(parts);
}
