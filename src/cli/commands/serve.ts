import { setFlagsFromString } from "node:v8";
import { type DestinationStream, destination } from "pino";
import { type App, startApp } from "../../app.ts";
import { Arguments } from "../../base/arguments.ts";
import { createLog, type Log } from "../../base/log.ts";
import { hasAdmin, issueAdminCode } from "../../board/permissions.ts";
import { workOfOtherApps } from "../../board/tasks/other-apps.ts";
import { hasSandbox } from "../../crew/sandbox/sandbox.ts";
import { loadGuidance } from "../../crew/skills.ts";
import { endpointNamed, labelOf } from "../../models/endpoints.ts";
import { secretsOf } from "../../runtime.ts";
import { isStorageFault } from "../../store/open.ts";
import type { Store } from "../../store/store.ts";
import { exitSoonAfter, type Main, print, type Shell, stopRequested } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

/** How long a write waits for the database: longer than a shell command locks it, and well within Feishu's 3 s. */
const LOCK_WAIT_MS = 1000;
const LOG_BACKLOG_BYTES = 2 ** 20;

export const main: Main = async (shell, argv) => {
  new Arguments(SYNTAX.serve, argv);
  const { runtime } = shell;
  const log = createLog(runtime.config.log_level, secretsOf(runtime.config), patientStderr());
  outliveStorageFaults(runtime.board.store, log);
  const stopped = exitSoonAfter(stopRequested());
  const app = await startApp(runtime, log);
  // Left alone, V8 lets the heap grow to four times what is in use. Set after start-up, which the change would slow.
  setFlagsFromString("--heap-growing-percent=25");
  try {
    print(greeting(shell, app).join("\n"));
    const damage = await Promise.race([stopped, app.damaged]);
    if (damage) throw damage;
  } finally {
    await app.stop();
  }
  return 0;
};

/** The log may be on the disk that is full. Its lines then wait, up to a limit. */
function patientStderr(): DestinationStream {
  return destination({ fd: 2, sync: true, maxLength: LOG_BACKLOG_BYTES }).on("error", () => {});
}

function outliveStorageFaults(store: Store, log: Log): void {
  store.db.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
  // A timer that hit a storage fault loses nothing: its work is stored, and is picked up once writes succeed again.
  process.on("uncaughtException", (err) => {
    log.error({ err }, "an error went uncaught");
    if (isStorageFault(err)) void store.whenWritable();
    else process.exit(1);
  });
}

function greeting({ runtime, locale }: Shell, app: App): string[] {
  const { config, board, home } = runtime;
  const lines = [locale.text("serve.ready", { url: app.url, home: home.root })];
  if (app.playground) lines.push(locale.text("serve.playground", { url: app.playground.pageUrl }));
  else if (app.socket) lines.push(locale.text("serve.socket"));
  else
    lines.push(
      app.webhookUrl ? locale.text("serve.webhook", { url: app.webhookUrl }) : locale.text("serve.no_webhook"),
    );
  if (app.socket?.problem) lines.push(locale.text("serve.socket_problem", { error: app.socket.problem }));
  if (app.feishuProblem) lines.push(locale.text("serve.feishu_problem", { error: app.feishuProblem }));
  const model = endpointNamed(config, "");
  if (model) lines.push(locale.text("serve.model", { model: labelOf(model), variable: model.variable }));
  else lines.push(locale.text(app.playground ? "serve.rehearsal" : "serve.no_model"));
  if (!hasSandbox())
    lines.push(locale.text(config.sandbox.allow_unsandboxed ? "serve.unsandboxed" : "refusal.no_sandbox"));
  for (const warning of loadGuidance(home.workspace).warnings) lines.push(locale.text("serve.broken_skill", warning));
  for (const work of workOfOtherApps(board, app.appId)) lines.push(locale.text("serve.other_app", work));
  if (!hasAdmin(board, app.appId)) lines.push(locale.text("serve.admin_code", { code: issueAdminCode(board) }));
  return lines;
}
