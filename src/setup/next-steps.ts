import type { Locale, MessageKey } from "../base/text/locale.ts";
import { hasAdmin, issueAdminCode } from "../board/permissions.ts";
import { checkBot, checkCredentials } from "../doctor/feishu.ts";
import { checkRecords } from "../doctor/records.ts";
import { CALLBACKS, EVENTS, recommendedScopes } from "../feishu/api/index.ts";
import { consoleUrl } from "../feishu/hosts.ts";
import { credentialsOf, type Runtime } from "../runtime.ts";

/** What is left to do by hand. A step is left out only where Feishu, or what has arrived, shows that it is done. */
export async function nextSteps({ board, config }: Runtime, locale: Locale, isScanned: boolean): Promise<string> {
  const app = credentialsOf(config);
  if (app.appId === "") return locale.text("setup.next_playground");
  const { connection } = await checkCredentials(app);
  const hasBot = connection !== undefined && (await checkBot(app, connection)).status === "ok";
  const done = new Set(checkRecords(board, config).flatMap(({ check, status }) => (status === "ok" ? check : [])));
  const needsEvents = !isScanned && !done.has("message");
  const needsCallback = !isScanned && !done.has("click");
  const isWebhook = app.mode === "webhook";
  const steps: [MessageKey, boolean][] = [
    ["step.bot", !hasBot && !isScanned],
    ["step.scopes", needsEvents],
    ["step.secrets", isWebhook && !(app.encryptKey && app.verificationToken)],
    ["step.serve", true],
    ["step.events", needsEvents],
    ["step.callback", needsCallback],
    ["step.publish", !hasBot || needsEvents || needsCallback],
    ["step.group", !done.has("message")],
    ["step.admin", !hasAdmin(board, app.appId)],
    [isScanned ? "step.doctor_scanned" : "step.doctor", true],
  ];
  const params = {
    mode: locale.text(isWebhook ? "step.by_webhook" : "step.by_socket"),
    events: [...EVENTS],
    callbacks: [...CALLBACKS],
    code: hasAdmin(board, app.appId) ? "" : issueAdminCode(board),
  };
  const lines = steps.filter(([, isLeft]) => isLeft).map(([key], at) => `  ${at + 1}. ${locale.text(key, params)}`);
  const title = locale.text("setup.next_title", { url: consoleUrl(app.domain, app.appId) });
  return [title, ...lines, "", locale.text("setup.scopes_title"), JSON.stringify(recommendedScopes())].join("\n");
}
