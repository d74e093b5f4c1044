import { type DestinationStream, destination, type Logger, pino } from "pino";

export type Log = Pick<Logger, "debug" | "info" | "warn" | "error">;

const SHORTEST_SECRET = 6;

/** Blanks each secret wherever it appears. Other programs' error messages quote them. */
export function redactor(secrets: string[]): (text: string) => string {
  const hidden = secrets.filter((secret) => secret.length >= SHORTEST_SECRET);
  return (text) => hidden.reduce((clean, secret) => clean.replaceAll(secret, "[redacted]"), text);
}

/** JSON lines on standard error; standard output is kept for what a person reads. */
export function createLog(
  level: string,
  secrets: string[],
  to: DestinationStream = destination({ fd: 2, sync: true }),
): Log {
  // A line is JSON, in which a secret's quotes and backslashes are escaped.
  const redact = redactor(secrets.map((secret) => JSON.stringify(secret).slice(1, -1)));
  return pino({ level, base: null, serializers: { err: withoutWords } }, { write: (line) => to.write(redact(line)) });
}

/** What went wrong and where. An error's message is left out: it may quote a title, a file's name or a whole text. */
function withoutWords(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack = "", code, syscall } = error as NodeJS.ErrnoException;
  const frames = stack.replace(message, "").match(/(?<=^ {4}at ).+:\d+:\d+\)?$/gm) ?? [];
  return { type: name, code, syscall, stack: frames };
}
