import { agentFor } from "../proxy/agent.ts";
import type { ProxyRule } from "../proxy/rule.ts";
import { CALLBACKS, EVENTS, recommendedScopes } from "./api/index.ts";
import { accountsHost } from "./hosts.ts";
import { loadSdk } from "./sdk.ts";

export interface Registration {
  domain: string;
  timeoutMs: number;
  proxy: ProxyRule;
  signal: AbortSignal;
  /** Given the link to scan, and the seconds for which it is valid. */
  show: (url: string, seconds: number) => void;
}

export interface NewApp {
  appId: string;
  appSecret: string;
  domain: string;
}

const CAUSES: Record<string, string> = {
  "": "unexpected answer",
  ERR_INVALID_URL: "unexpected answer",
  ERR_CANCELED: "timeout",
};

/** Creates an app once someone scans the link and agrees. The error's message is a short cause with no secret in it. */
export async function registerApp({ domain, timeoutMs, proxy, signal, show }: Registration): Promise<NewApp> {
  signal.throwIfAborted();
  const sdk = loadSdk();
  const isPublic = !URL.canParse(domain);
  // This flow takes no HTTP client of ours, so the deadline and the proxy rule go on the SDK's own while it lasts.
  const { request } = sdk.defaultHttpInstance.interceptors;
  const interceptor = request.use((config) => {
    // An `AbortSignal.timeout` that only `any` holds can be collected before it fires.
    const late = new AbortController();
    setTimeout(() => late.abort(), timeoutMs).unref();
    const deadline = AbortSignal.any([signal, late.signal]);
    return Object.assign(config, {
      signal: deadline,
      proxy: false,
      httpsAgent: agentFor(proxy, config.url ?? "", deadline),
    });
  });
  const registered = sdk.registerApp({
    domain: accountsHost(domain),
    larkDomain: accountsHost(isPublic ? "lark" : domain),
    source: "larkcrew",
    // Binding an app that is in use would take its events from whatever serves it now.
    createOnly: true,
    appPreset: { name: "Larkcrew" },
    addons: {
      // Otherwise Feishu grants its default template of scopes as well.
      preset: false,
      ...recommendedScopes(),
      events: { items: { tenant: [...EVENTS] } },
      callbacks: { items: [...CALLBACKS] },
    },
    signal,
    onQRCodeReady: ({ url, expireIn }) => void (signal.aborted || show(url, expireIn)),
  });
  const app = await registered
    .finally(() => request.eject(interceptor))
    .catch(({ code = "" }: { code?: string }) => {
      throw new Error(signal.aborted ? "abort" : (CAUSES[code] ?? code));
    });
  const brand = app.user_info?.tenant_brand;
  return { appId: app.client_id, appSecret: app.client_secret, domain: isPublic && brand ? brand : domain };
}
