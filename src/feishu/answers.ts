import type { z } from "zod";
import { MessengerError } from "../chat/messenger.ts";

/** A GET under `/open-apis`, with the token. */
export type Get = (path: string, params?: object) => Promise<unknown>;

export function expect<Schema extends z.ZodType>(schema: Schema, answer: unknown): z.infer<Schema> {
  const result = schema.safeParse(answer);
  if (result.success) return result.data;
  throw new MessengerError("outage", `answer lacks ${result.error.issues[0]?.path.join(".")}`);
}
