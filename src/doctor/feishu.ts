import { Refusal } from "../base/refusal.ts";
import { type Locale, phraseOf } from "../base/text/locale.ts";
import { errorText } from "../base/text/shorten.ts";
import { MessengerError } from "../chat/messenger.ts";
import { APP_ID_FORM, consoleUrl } from "../feishu/hosts.ts";
import { AppProbe } from "../feishu/probe.ts";
import { SCOPES } from "../feishu/scopes.ts";
import type { FeishuSettings } from "../runtime.ts";
import { type CheckName, type Finding, fail, guarded, note, ok } from "./finding.ts";

const CODE_REMEDIES: Record<number, "quota" | "ip"> = { 99991403: "quota", 99991401: "ip" };

export async function checkFeishu(app: FeishuSettings, locale: Locale): Promise<Finding[]> {
  if (app.appId === "") return [note("credentials", "no_app", "setup")];
  const credentials = await checkCredentials(app);
  if (credentials.probe === undefined)
    return [credentials.finding, ...(app.mode === "webhook" ? [checkWebhook(app)] : [])];
  const { probe, finding } = credentials;
  const rest = await Promise.all([
    checkBot(app, probe),
    app.mode === "webhook" ? checkWebhook(app) : checkSocket(app, probe),
    guarded("scopes", "network", () => checkScopes(app, probe, locale)),
  ]);
  return [finding, ...rest.flat()];
}

/** Gives the probe only if Feishu took the credentials. */
export async function checkCredentials(app: FeishuSettings): Promise<{ finding: Finding; probe?: AppProbe }> {
  try {
    const probe = new AppProbe(app);
    await probe.signIn();
    return { probe, finding: ok("credentials", "credentials", { app: app.appId }) };
  } catch (error) {
    return { finding: refused("credentials", app, error) };
  }
}

export async function checkBot(app: FeishuSettings, probe: AppProbe): Promise<Finding> {
  try {
    const { name, status, isActive } = await probe.bot();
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

async function checkSocket(app: FeishuSettings, probe: AppProbe): Promise<Finding> {
  if (!APP_ID_FORM.test(app.appId))
    return fail("connection", "app_id_form", "credentials", { url: consoleUrl(app.domain) });
  return probe.findSocket().then(
    () => ok("connection", "socket"),
    (error) => refused("connection", app, error),
  );
}

async function checkScopes(app: FeishuSettings, probe: AppProbe, locale: Locale): Promise<Finding[]> {
  const probed = await Promise.all(
    SCOPES.flatMap(({ probe: call, ...scope }) =>
      call ? probe.scope(call).then((state) => ({ ...scope, state })) : [],
    ),
  );
  const having = (wanted: string): typeof probed => probed.filter(({ state }) => state === wanted);
  const namesOf = (scopes: typeof probed): string[] => scopes.map(({ name }) => name);
  const [granted, missing, unknown] = [having("granted"), having("missing"), having("unknown")];
  const findings = granted.length > 0 ? [ok("scopes", "scopes", { names: namesOf(granted) })] : [];
  for (const feature of new Set(missing.map((scope) => scope.feature))) {
    const scopes = missing.filter((scope) => scope.feature === feature);
    const url = `${consoleUrl(app.domain, app.appId)}/auth`;
    const params = { names: namesOf(scopes), feature: locale.text(`feature.${feature}`), url };
    findings.push(
      (scopes.some(({ isRequired }) => isRequired) ? fail : note)("scopes", "scope_missing", "scope", params),
    );
  }
  if (unknown.length > 0)
    findings.push(note("scopes", "scopes_unknown", "scopes_unknown", { names: namesOf(unknown) }));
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
  return fail(check, "refused", CODE_REMEDIES[error.code ?? 0] ?? check, params);
}
