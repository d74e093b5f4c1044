import { Refusal } from "../base/refusal.ts";
import { type Locale, phraseOf } from "../base/text/locale.ts";
import { errorText } from "../base/text/shorten.ts";
import { MessengerError } from "../chat/messenger.ts";
import { botStatus, findSocket, grantedScopes } from "../feishu/api/app.ts";
import { Connection } from "../feishu/api/connection.ts";
import type { Scope } from "../feishu/api/family.ts";
import { SCOPES } from "../feishu/api/index.ts";
import { APP_ID_FORM, consoleUrl } from "../feishu/hosts.ts";
import type { FeishuSettings } from "../runtime.ts";
import { type CheckName, type Finding, fail, note, ok } from "./finding.ts";

export async function checkFeishu(app: FeishuSettings, locale: Locale): Promise<Finding[]> {
  if (app.appId === "") return [note("credentials", "no_app", "setup")];
  const credentials = await checkCredentials(app);
  if (credentials.connection === undefined)
    return [credentials.finding, ...(app.mode === "webhook" ? [checkWebhook(app)] : [])];
  const { connection, finding } = credentials;
  const rest = await Promise.all([
    checkBot(app, connection),
    app.mode === "webhook" ? checkWebhook(app) : checkSocket(app, connection),
    checkScopes(app, connection, locale),
  ]);
  return [finding, ...rest.flat()];
}

/** Gives the connection only if Feishu took the credentials. */
export async function checkCredentials(app: FeishuSettings): Promise<{ finding: Finding; connection?: Connection }> {
  try {
    const connection = new Connection(app);
    await connection.signIn();
    return { connection, finding: ok("credentials", "credentials", { app: app.appId }) };
  } catch (error) {
    return { finding: refused("credentials", app, error) };
  }
}

export async function checkBot(app: FeishuSettings, connection: Connection): Promise<Finding> {
  try {
    const { name, status, isActive } = await botStatus(connection);
    const url = consoleUrl(app.domain, app.appId);
    return isActive ? ok("bot", "bot", { name }) : fail("bot", "bot_inactive", "bot", { state: status, url });
  } catch (error) {
    return refused("bot", app, error);
  }
}

function checkWebhook({ encryptKey, verificationToken }: FeishuSettings): Finding {
  const secrets = { FEISHU_ENCRYPT_KEY: encryptKey, FEISHU_VERIFICATION_TOKEN: verificationToken };
  const names = Object.entries(secrets).flatMap(([name, value]) => (value ? [] : [name]));
  return names.length > 0 ? fail("connection", "webhook_lacks", "webhook", { names }) : ok("connection", "webhook");
}

async function checkSocket(app: FeishuSettings, connection: Connection): Promise<Finding> {
  if (!APP_ID_FORM.test(app.appId))
    return fail("connection", "app_id_form", "credentials", { url: consoleUrl(app.domain) });
  return findSocket(connection).then(
    () => ok("connection", "socket"),
    (error) => refused("connection", app, error),
  );
}

async function checkScopes(app: FeishuSettings, connection: Connection, locale: Locale): Promise<Finding[]> {
  const namesOf = (scopes: Scope[]): string[] => scopes.map(({ name }) => name);
  const held = await grantedScopes(connection).catch(() => undefined);
  if (!held) return [note("scopes", "scopes_unknown", "scopes_unknown", { names: namesOf(SCOPES) })];
  const granted = SCOPES.flatMap(({ name, or = [] }) => [name, ...or].find((one) => held.includes(one)) ?? []);
  const missing = SCOPES.filter(({ name, or = [] }) => ![name, ...or].some((one) => held.includes(one)));
  const findings = granted.length > 0 ? [ok("scopes", "scopes", { names: [...new Set(granted)] })] : [];
  for (const feature of new Set(missing.map((scope) => scope.feature))) {
    const scopes = missing.filter((scope) => scope.feature === feature);
    const url = `${consoleUrl(app.domain, app.appId)}/auth`;
    const params = { names: namesOf(scopes), feature: locale.text(`feature.${feature}`), url };
    findings.push(
      (scopes.some(({ isRequired }) => isRequired) ? fail : note)("scopes", "scope_missing", "scope", params),
    );
  }
  return findings;
}

function refused(
  check: Extract<CheckName, "credentials" | "bot" | "connection">,
  app: FeishuSettings,
  error: unknown,
): Finding {
  const params = { error: errorText(error), url: consoleUrl(app.domain, check === "credentials" ? "" : app.appId) };
  const unreachable = fail(check, "unreachable", "network", params);
  if (error instanceof Refusal) return { ...unreachable, fix: phraseOf(error) };
  if (!(error instanceof MessengerError) || error.isPassing) return unreachable;
  return fail(check, "refused", error.trouble === "quota" ? "quota" : error.reason === "ip" ? "ip" : check, params);
}
