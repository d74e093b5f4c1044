import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";

export const LOOPBACK = "127.0.0.1";

// Any port, so that the page also works through a forwarded one.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

export type App = Hono<{ Bindings: HttpBindings }>;

export interface Listening {
  port: number;
  onUpgrade(listener: (request: IncomingMessage, socket: Duplex, head: Buffer) => void): void;
  close(): Promise<void>;
}

/** An app that answers only to a loopback name or `alias`, which keeps out a site that points its own name at this machine. */
export function createApp(alias?: string): App {
  const app: App = new Hono();
  const isKnown = (host: string): boolean => LOOPBACK_HOST.test(host) || host === alias;
  app.use(async (c, next) => (isKnown(c.req.header("host") ?? "") ? next() : c.text("Unknown host", 403)));
  app.onError((error, c) =>
    error instanceof HTTPException ? error.getResponse() : c.json({ code: 1500, msg: error.message }, 500),
  );
  return app;
}

/** Listens on `required` if given, else on `preferred` if it is free, else on any port. */
export async function listen(app: App, ports: { required?: number; preferred?: number }): Promise<Listening> {
  // The bot shares this process, so the global Request and Response are left as they are.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  // Closing an idle connection could race with the client's next request, which would look like a network fault.
  server.keepAliveTimeout = 0;
  try {
    await bind(server, ports.required ?? ports.preferred ?? 0);
  } catch (error) {
    if (ports.required !== undefined) throw error;
    await bind(server, 0);
  }
  return {
    port: (server.address() as AddressInfo).port,
    onUpgrade: (listener) => void server.on("upgrade", listener),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function bind(server: Server, port: number): Promise<void> {
  await once(server.listen(port, LOOPBACK), "listening");
}
