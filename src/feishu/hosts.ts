/** The long connection takes no other form. */
export const APP_ID_FORM = /^cli_[0-9a-f]{16}$/i;

const BRANDS: Record<string, string> = { feishu: "https://open.feishu.cn", lark: "https://open.larksuite.com" };

function originOf(domain: string): URL {
  return new URL(BRANDS[domain.toLowerCase()] ?? domain);
}

export function consoleUrl(domain: string, appId = ""): string {
  return new URL(appId ? `/app/${encodeURIComponent(appId)}` : "/app", originOf(domain).origin).href;
}

/** Derived from the domain, so that a private deployment's set-up never goes to the public host. */
export function accountsHost(domain: string): string {
  return originOf(domain).host.replace(/^open\./, "accounts.");
}
