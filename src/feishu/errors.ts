import { z } from "zod";
import { MessengerError, type Trouble } from "../chat/messenger.ts";

/** Feishu sends most errors as HTTP 400 and some as 200, so the code decides, not the status. */
const CODES: Record<Trouble, number[]> = {
  // 230049 says that an earlier try is still being sent.
  outage: [230049, 232096, 1500, 2200, 131001, 1069301, 1069399],
  // 1061045 comes as HTTP 200, and is what two uploads at once get.
  busy: [230020, 99991400, 11232, 11233, 1061045, 1063006, 1069923],
  quota: [99991403],
  scope: [99991672, 230027, 1061073],
  operator: [99991401, 230006, 234007, 10003, 10014, 10015, 99991661, 99991663, 99991665],
  chat_closed: [230002, 232009, 230018, 230035, 230013, 230029, 230053, 230034],
  target_gone: [230011, 230110, 230019, 230050, 230071, 230072, 230031],
  too_rich: [230025, 230099],
  censored: [230022, 230028],
  permanent: [],
};

const TOKEN_CODES = [99991661, 99991663, 99991665];
/** The longest window of any rate limit. A spent quota may name its reset, weeks away, but can be raised any day. */
const LONGEST_RESET_SECONDS = 60;

export const answerSchema = z.object({ code: z.number(), msg: z.string().catch("") });

export function isTokenRejected(error: unknown): boolean {
  return error instanceof MessengerError && TOKEN_CODES.includes(error.code ?? 0);
}

export interface Answer {
  status: number;
  code?: number;
  msg?: string;
  resetSeconds?: number;
}

export function errorFor({ status, code, msg, resetSeconds }: Answer): MessengerError {
  const listed = (Object.keys(CODES) as Trouble[]).find((trouble) => CODES[trouble].includes(code ?? 0));
  const message = code === undefined ? `HTTP ${status}` : `${code} ${msg ?? ""}`.trim().slice(0, 300);
  const retryAfterMs = resetSeconds && Math.min(resetSeconds, LONGEST_RESET_SECONDS) * 1000;
  return new MessengerError(listed ?? troubleOfStatus(status, code), message, { code, retryAfterMs });
}

function troubleOfStatus(status: number, code: number | undefined): Trouble {
  if (status === 429) return "busy";
  // It would be as large at every try, and hold up its chat meanwhile.
  if (status === 413) return "too_rich";
  // With no code, the answer came from a proxy or a gateway and says nothing about the message.
  return status >= 500 || code === undefined ? "outage" : "permanent";
}
