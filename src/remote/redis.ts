import { Redis } from "ioredis";

export const PREFIX = "larkcrew";
const RECONNECT_MS = 500;

/** Reconnects for ever. Its errors are left to `onError`, since an unheard one would be printed with the address. */
export function connect(url: string, onError: (error: Error) => void): Redis {
  return new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS }).on("error", onError);
}

/** The server's own refusal, such as of a password, which waiting will not mend. `undefined` if the server is down. */
export async function refusalAt(url: string): Promise<string | undefined> {
  const redis = new Redis(url, { retryStrategy: () => null });
  return new Promise<string | undefined>((resolve) => {
    redis.on("error", ({ name, message }) => resolve(name === "ReplyError" ? message : undefined));
    redis.on("ready", () => resolve(undefined)).on("end", () => resolve(undefined));
  }).finally(() => redis.disconnect());
}

/** Channels ignore the database's number, which is how two bots share a server. */
export function channelsOf(redis: Redis): { presence: string; rollCall: string } {
  const base = `${PREFIX}:${redis.options.db ?? 0}`;
  return { presence: `${base}:presence`, rollCall: `${base}:roll-call` };
}
