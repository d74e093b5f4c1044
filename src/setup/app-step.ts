import { renderUnicodeCompact } from "uqr";
import { errorText } from "../base/text/shorten.ts";
import { configSchema } from "../config/schema.ts";
import { checkCredentials } from "../doctor/feishu.ts";
import { APP_ID_FORM, consoleUrl } from "../feishu/hosts.ts";
import { type NewApp, registerApp } from "../feishu/register.ts";
import type { FeishuSettings } from "../runtime.ts";
import type { Dialogue } from "./dialogue.ts";
import type { Values } from "./env-file.ts";
import { isToken } from "./pasted.ts";

export interface AppAnswer {
  values: Values;
  /** Made by QR code, which asks for the scopes and subscriptions too. */
  isScanned: boolean;
}

/** `undefined` leaves the app's settings as they are. */
export async function askForApp(dialogue: Dialogue, present: FeishuSettings): Promise<AppAnswer | undefined> {
  const { locale } = dialogue;
  const isDomainValid = configSchema.shape.feishu.shape.domain.safeParse(present.domain).success;
  const hasApp = present.appId !== "" && present.appSecret !== "" && isDomainValid;
  const keep: [string, string] = ["keep", locale.text("setup.keep", { what: present.appId })];
  const way = await dialogue.choose("setup.app_title", [
    ...(hasApp ? [keep] : []),
    ["scan", locale.text("setup.app_scan")],
    ["paste", locale.text("setup.app_paste")],
    ...(hasApp ? [] : [["skip", locale.text("setup.app_skip")] as [string, string]]),
  ]);
  if (way === "keep" || way === "skip") return undefined;

  const isPrivate = isDomainValid && URL.canParse(present.domain);
  const askDomain = async (): Promise<string> => (isPrivate ? present.domain : askBrand(dialogue, present.domain));
  const domain = await askDomain();
  const scanned = way === "scan" ? await scan(dialogue, { ...present, domain }) : undefined;
  const app = scanned ?? (await paste(dialogue, { ...present, domain }, askDomain));
  if (!app) return undefined;
  const values: Values = { FEISHU_APP_ID: app.appId, FEISHU_APP_SECRET: app.appSecret, FEISHU_DOMAIN: app.domain };
  // The webhook's secrets belong to the app that is being replaced.
  const isAnotherApp = scanned !== undefined || (present.appId !== "" && present.appId !== app.appId);
  if (isAnotherApp && present.mode === "webhook") values.FEISHU_CONNECTION_MODE = "websocket";
  return { values, isScanned: scanned !== undefined };
}

function askBrand(dialogue: Dialogue, present: string): Promise<string> {
  const brands = present.toLowerCase() === "lark" ? (["lark", "feishu"] as const) : (["feishu", "lark"] as const);
  return dialogue.choose(
    "setup.brand_title",
    brands.map((brand) => [brand, dialogue.locale.text(`setup.brand_${brand}`)]),
  );
}

async function scan(dialogue: Dialogue, { domain, timeoutMs, proxy }: FeishuSettings): Promise<NewApp | undefined> {
  const show = (url: string, seconds: number): void => {
    const code = renderUnicodeCompact(url, { border: 1 });
    // Fixed colours, since a light theme would otherwise draw it as a negative.
    const lines = code.split("\n").map((line) => (process.stdout.isTTY ? `\x1b[97;40m${line}\x1b[0m` : line));
    process.stdout.write(`\n${lines.join("\n")}\n`);
    dialogue.say("setup.scan", { url, minutes: Math.ceil(seconds / 60) });
    if (dialogue.isTerminal) dialogue.say("setup.scan_escape");
  };
  try {
    return await dialogue.untilEnter((signal) => registerApp({ domain, timeoutMs, proxy, signal, show }));
  } catch (error) {
    dialogue.signal.throwIfAborted();
    const cause = errorText(error);
    if (cause !== "abort")
      dialogue.say(cause === "expired_token" ? "setup.scan_expired" : "setup.scan_failed", { error: cause });
    return undefined;
  }
}

async function paste(
  dialogue: Dialogue,
  present: FeishuSettings,
  askDomain: () => Promise<string>,
): Promise<NewApp | undefined> {
  for (let { domain } = present; ; domain = await askDomain()) {
    dialogue.say("setup.paste_where", { url: consoleUrl(domain) });
    const appId = await dialogue.ask({
      key: "setup.app_id",
      accepts: (id) => APP_ID_FORM.test(id),
      otherwise: "setup.bad_app_id",
    });
    const appSecret = await dialogue.ask({
      key: "setup.app_secret",
      isSecret: true,
      accepts: isToken,
      otherwise: "setup.bad_secret",
    });
    const app = { appId, appSecret, domain };
    const { finding, connection } = await dialogue.wait(checkCredentials({ ...present, ...app }));
    dialogue.report([finding.message, finding.fix], appSecret);
    const next = connection ? "save" : await askAfterFailure(dialogue);
    if (next !== "retry") return next === "save" ? app : undefined;
  }
}

export function askAfterFailure(dialogue: Dialogue): Promise<"retry" | "save" | "skip"> {
  const names = ["retry", "save", "skip"] as const;
  return dialogue.choose(
    "setup.failed_title",
    names.map((name) => [name, dialogue.locale.text(`setup.failed_${name}`)]),
  );
}
