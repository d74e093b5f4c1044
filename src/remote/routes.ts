import { readFileSync } from "node:fs";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ZodError } from "zod";
import { Refusal } from "../base/refusal.ts";
import { phraseOf } from "../base/text/locale.ts";
import { errorText } from "../base/text/shorten.ts";
import type { RunTokens } from "../crew/mcp/run-tokens.ts";
import type { Workspace } from "../crew/workspace/workspace.ts";
import { filesOfBrand } from "../memory/brand.ts";
import type { Runtime } from "../runtime.ts";
import { removeFile, setExecutable } from "./folder-sync.ts";
import { type BeatReply, beatSchema, PROTOCOL, reportSchema } from "./protocol.ts";
import type { RemoteRun } from "./remote-run.ts";

/** A report holds what a model wrote and read, which the limit on files says nothing about. */
const REPORT_BYTES = 64 * 2 ** 20;

class Unauthorized extends Error {}

/** What a worker may do with a run's token, for as long as that run is the task's live one. */
export function workerRoutes(
  { board, config, locales }: Runtime,
  tokens: RunTokens<RemoteRun>,
  onBeat: (run: RemoteRun, worker: string) => BeatReply,
): Hono {
  // Asked again after a body has been read: the run may have been superseded meanwhile.
  const runOf = (c: Context): RemoteRun => {
    const run = tokens.find(c.req.header("authorization"));
    if (!run?.isLive) throw new Unauthorized();
    if (run.isStarted) run.hear();
    return run;
  };
  const folderOf = (c: Context): Workspace => runOf(c).assignment.context.workspace;
  const nameOf = (c: Context): string => c.req.query("name") ?? "";
  const atMost = (maxSize: number): MiddlewareHandler =>
    bodyLimit({ maxSize, onError: (c) => c.json({ error: `larger than ${maxSize} bytes` }, 413) });

  return new Hono()
    .get("/", (c) => c.json({ protocol: PROTOCOL }))
    .use((c, next) => {
      runOf(c);
      return next();
    })
    .use(atMost(REPORT_BYTES))
    .post("/start", (c) => {
      const start = runOf(c).start(c.req.query("taker") ?? "");
      return start ? c.json(start) : c.json({ error: "another worker has this run" }, 409);
    })
    .post("/beat", async (c) => {
      const { hold, usage, worker } = beatSchema.parse(await c.req.json());
      const run = runOf(c);
      run.hold = hold;
      run.charge(usage);
      return c.json(onBeat(run, worker));
    })
    .post("/report", async (c) => {
      const report = reportSchema.parse(await c.req.json());
      return c.json(await runOf(c).report(report));
    })
    .get("/brand/:hash", async (c) => {
      const file = filesOfBrand(runOf(c).brand).find(({ hash }) => hash === c.req.param("hash"));
      return file ? c.body(new Uint8Array(await board.files.load(file))) : c.json({ error: "no such file" }, 404);
    })
    .get("/file", (c) => c.body(readFileSync(folderOf(c).existingFile(nameOf(c)))))
    .put("/file", atMost(config.limits.file_bytes), async (c) => {
      const bytes = new Uint8Array(await c.req.arrayBuffer());
      const folder = folderOf(c);
      const executable = c.req.query("executable");
      folder.write(nameOf(c), bytes);
      if (executable) setExecutable(folder.pathOf(nameOf(c)), executable === "true");
      return c.json({});
    })
    .delete("/file", (c) => {
      removeFile(folderOf(c), nameOf(c));
      return c.json({});
    })
    .onError((error, c) => {
      if (error instanceof Unauthorized) return c.json({ error: "unauthorized" }, 401);
      if (error instanceof Refusal) return c.json({ error: locales.get("en").say(phraseOf(error)) }, 400);
      if (error instanceof ZodError || error instanceof SyntaxError) return c.json({ error: "malformed body" }, 400);
      // The disk's refusal is the run's to hear of. A 500 would be taken for the bot being away.
      if ("path" in error) return c.json({ error: (error as NodeJS.ErrnoException).code ?? errorText(error) }, 400);
      throw error;
    });
}
