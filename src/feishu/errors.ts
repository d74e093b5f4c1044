import { z } from "zod";
import { MessengerError, type Reason, type Trouble } from "../chat/messenger.ts";

/** What some of Feishu's codes mean. The first rule that fits wins. */
export interface ErrorRule {
  codes: number[];
  /** For a code whose causes differ only in Feishu's message. */
  saying?: RegExp;
  trouble: Trouble;
  reason?: Reason;
}

/** The gateway's codes, which any call can get. Errors come as HTTP 400 or 200, so the code decides, not the status. */
const GATEWAY_ERRORS: ErrorRule[] = [
  { codes: [1500, 2200], trouble: "outage" },
  { codes: [99991400, 11232, 11233], trouble: "busy" },
  { codes: [99991403], trouble: "quota" },
  { codes: [99991672], trouble: "scope" },
  { codes: [99991401], trouble: "operator", reason: "ip" },
  { codes: [99991661, 99991663, 99991665], trouble: "operator", reason: "token" },
  { codes: [10003, 10014, 10015], trouble: "operator" },
];

/** The longest window of any rate limit. A spent quota may name its reset, weeks away, but can be raised any day. */
const LONGEST_RESET_SECONDS = 60;

export const answerSchema = z.object({ code: z.number(), msg: z.string().catch("") });

export interface Answer {
  status: number;
  code?: number;
  msg?: string;
  resetSeconds?: number;
}

export function errorFor({ status, code, msg, resetSeconds }: Answer): MessengerError {
  const message = code === undefined ? `HTTP ${status}` : `${code} ${msg ?? ""}`.trim().slice(0, 300);
  const retryAfterMs = resetSeconds && Math.min(resetSeconds, LONGEST_RESET_SECONDS) * 1000;
  return classify(new MessengerError(troubleOfStatus(status, code), message, { code, retryAfterMs }), GATEWAY_ERRORS);
}

export function classify(error: MessengerError, rules: ErrorRule[]): MessengerError {
  const { code, message, retryAfterMs } = error;
  const rule = rules.find(({ codes, saying }) => codes.includes(code ?? 0) && (saying?.test(message) ?? true));
  return rule ? new MessengerError(rule.trouble, message, { code, retryAfterMs, reason: rule.reason }) : error;
}

function troubleOfStatus(status: number, code: number | undefined): Trouble {
  if (status === 429) return "busy";
  // A body that a gateway finds too large would be as large at every try.
  if (status === 413) return "too_rich";
  // With no code, the answer came from a proxy or a gateway and says nothing about the message.
  return status >= 500 || code === undefined ? "outage" : "permanent";
}

export function parseAnswer<Schema extends z.ZodType>(schema: Schema, answer: unknown): z.infer<Schema> {
  const result = schema.safeParse(answer);
  if (result.success) return result.data;
  throw new MessengerError("outage", `answer lacks ${result.error.issues[0]?.path.join(".")}`);
}
