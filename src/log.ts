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
  const redact = redactor(secrets);
  // An HTTP client's error carries its whole request, so only these fields are logged.
  const err = (error: unknown): object =>
    error instanceof Error ? { type: error.name, message: error.message, stack: error.stack } : { message: `${error}` };
  return pino({ level, base: null, serializers: { err } }, { write: (line) => to.write(redact(line)) });
}
