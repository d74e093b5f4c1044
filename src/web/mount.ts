import { setMaxListeners } from "node:events";
import { Hono } from "hono";
import { BOARD_PATH } from "../chat/web-links.ts";
import type { Runtime } from "../runtime.ts";
import { Changes } from "./changes.ts";
import type { LearnNames, WebEnv } from "./viewer.ts";

/** The web board, whose code is loaded when someone first asks for it. */
export class WebBoard {
  readonly routes: Hono;
  readonly changes: Changes;
  readonly #stopping = new AbortController();
  #pages: Promise<Hono<WebEnv>> | undefined;

  constructor(runtime: Runtime, learnNames?: LearnNames) {
    const { signal } = this.#stopping;
    setMaxListeners(0, signal);
    this.changes = new Changes(runtime.board);
    this.routes = new Hono().all(`${BOARD_PATH}/*`, async (c) => {
      this.#pages ??= import("./routes.tsx").then(({ webRoutes }) =>
        webRoutes(runtime, this.changes, signal, learnNames),
      );
      return (await this.#pages).fetch(c.req.raw);
    });
  }

  /** Ends the event streams, which would keep the server from closing. */
  stop(): void {
    this.#stopping.abort();
  }
}
