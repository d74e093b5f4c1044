import { once } from "node:events";
import { accountsHost } from "./hosts.ts";
import { CALLBACKS, EVENTS, recommendedScopes } from "./scopes.ts";
import { loadSdk } from "./sdk.ts";

export interface Registration {
  domain: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** Given the link to scan, and the seconds for which it is valid. */
  show: (url: string, seconds: number) => void;
}

export interface NewApp {
  appId: string;
  appSecret: string;
  domain: string;
}

/** Creates an app once someone scans the link and agrees. The error's message is a short cause with no secret in it. */
export async function registerApp({ domain, timeoutMs, signal, show }: Registration): Promise<NewApp> {
  signal.throwIfAborted();
  const sdk = loadSdk();
  const isPublic = !URL.canParse(domain);
  // The SDK sets no timeout, and this flow takes no HTTP client of ours.
  sdk.defaultHttpInstance.defaults.timeout = timeoutMs;
  const registered = sdk.registerApp({
    domain: accountsHost(domain),
    larkDomain: accountsHost(isPublic ? "lark" : domain),
    source: "larkcrew",
    // Binding an app that is in use would take its events from whatever serves it now.
    createOnly: true,
    appPreset: { name: "Larkcrew" },
    addons: {
      ...recommendedScopes(),
      events: { items: { tenant: [...EVENTS] } },
      callbacks: { items: [...CALLBACKS] },
    },
    signal,
    onQRCodeReady: ({ url, expireIn }) => void (signal.aborted || show(url, expireIn)),
  });
  // The SDK heeds the signal only once it is polling.
  const aborted = once(signal, "abort").then(() => Promise.reject({ code: "abort" }));
  const app = await Promise.race([registered, aborted]).catch(({ code }: { code?: string }) => {
    throw new Error(code === "ERR_INVALID_URL" || !code ? "unexpected answer" : code);
  });
  const brand = app.user_info?.tenant_brand;
  return { appId: app.client_id, appSecret: app.client_secret, domain: isPublic && brand ? brand : domain };
}
