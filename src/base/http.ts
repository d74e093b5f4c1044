import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import type { Hono } from "hono";
import { Refusal } from "./refusal.ts";

const DRAIN_MS = 3000;

export interface Listener {
  /** An address at which this machine can reach it. */
  url: string;
  /** Lets requests under way finish, for a short while. */
  close(): Promise<void>;
}

export async function listen(app: Hono, { host, port }: { host: string; port: number }): Promise<Listener> {
  const server = createAdaptorServer({ fetch: app.fetch }) as Server;
  await new Promise<void>((resolve, reject) => {
    server.once("error", (error: NodeJS.ErrnoException) =>
      reject(new Refusal("cannot_listen", { host, port, error: error.code ?? error.message })),
    );
    server.listen(port, host, resolve);
  });
  const bound = server.address() as AddressInfo;
  const address = ["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : bound.address;
  return {
    url: `http://${address.includes(":") ? `[${address}]` : address}:${bound.port}`,
    close: () =>
      new Promise((resolve) => {
        const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
        server.close(() => {
          clearTimeout(cutOff);
          resolve();
        });
      }),
  };
}
