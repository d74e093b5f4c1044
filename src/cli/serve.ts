import { type App, startApp } from "../app.ts";
import { hasAdmin, issueAdminCode } from "../board/permissions.ts";
import { endpointNamed, labelOf } from "../crew/models/endpoints.ts";
import { hasSandbox } from "../crew/sandbox.ts";
import { loadGuidance } from "../crew/skills.ts";
import { createLog } from "../log.ts";
import { secretsOf } from "../runtime.ts";
import { Arguments } from "../text/arguments.ts";
import { exitSoonAfter, type Main, print, type Shell, stopRequested } from "./command.ts";
import { SERVE } from "./commands.ts";

export const main: Main = async (shell, argv) => {
  new Arguments(SERVE, argv);
  const { runtime } = shell;
  const log = createLog(runtime.config.log_level, secretsOf(runtime.config));
  const stopped = exitSoonAfter(stopRequested());
  const app = await startApp(runtime, log);
  print(greeting(shell, app).join("\n"));
  await stopped;
  await app.stop();
  return 0;
};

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
  if (!hasAdmin(board, app.appId)) lines.push(locale.text("serve.admin_code", { code: issueAdminCode(board) }));
  return lines;
}
