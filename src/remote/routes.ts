import { readFileSync, rmSync } from "node:fs";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ZodError } from "zod";
import type { RunTokens } from "../crew/run-tokens.ts";
import type { Workspace } from "../crew/workspace/workspace.ts";
import type { Runtime } from "../runtime.ts";
import { Refusal } from "../store/refusal.ts";
import { phraseOf } from "../text/locale.ts";
import { beatSchema, PROTOCOL, reportSchema } from "./protocol.ts";
import type { RemoteRun } from "./remote-run.ts";

class Unauthorized extends Error {}

/** What a worker may do with a run's token, for as long as that run is the task's live one. */
export function workerRoutes({ config, locales }: Runtime, tokens: RunTokens<RemoteRun>, onHold: () => void): Hono {
  // Asked again after a body has been read: the run may have been superseded meanwhile.
  const runOf = (c: Context): RemoteRun => {
    const run = tokens.find(c.req.header("authorization"));
    if (!run?.isLive) throw new Unauthorized();
    if (run.isStarted) run.hear();
    return run;
  };
  const folderOf = (c: Context): Workspace => runOf(c).assignment.context.workspace;
  const nameOf = (c: Context): string => c.req.query("name") ?? "";
  const limit = config.limits.file_bytes;

  return new Hono()
    .get("/", (c) => c.json({ protocol: PROTOCOL }))
    .use((c, next) => {
      runOf(c);
      return next();
    })
    .use(bodyLimit({ maxSize: limit, onError: (c) => c.json({ error: `larger than ${limit} bytes` }, 413) }))
    .post("/start", (c) => {
      const start = runOf(c).start(c.req.query("taker") ?? "");
      return start ? c.json(start) : c.json({ error: "another worker has this run" }, 409);
    })
    .post("/beat", async (c) => {
      const { hold } = beatSchema.parse(await c.req.json());
      runOf(c).hold = hold;
      onHold();
      return c.json({});
    })
    .post("/report", async (c) => {
      const report = reportSchema.parse(await c.req.json());
      return c.json(await runOf(c).report(report));
    })
    .get("/file", (c) => c.body(readFileSync(folderOf(c).existingFile(nameOf(c)))))
    .put("/file", async (c) => {
      const bytes = new Uint8Array(await c.req.arrayBuffer());
      folderOf(c).write(nameOf(c), bytes);
      return c.json({});
    })
    .delete("/file", (c) => {
      const folder = folderOf(c);
      const path = folder.pathOf(nameOf(c));
      if (folder.hasFile(nameOf(c))) rmSync(path);
      return c.json({});
    })
    .onError((error, c) => {
      if (error instanceof Unauthorized) return c.json({ error: "unauthorized" }, 401);
      if (error instanceof Refusal) return c.json({ error: locales.get("en").say(phraseOf(error)) }, 400);
      if (error instanceof ZodError || error instanceof SyntaxError) return c.json({ error: "malformed body" }, 400);
      throw error;
    });
}
