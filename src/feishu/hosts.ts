import { originOf } from "./sdk.ts";

/** The long connection takes no other form. */
export const APP_ID_FORM = /^cli_[0-9a-f]{16}$/i;

export function consoleUrl(domain: string, appId: string = ""): string {
  return new URL(appId ? `/app/${encodeURIComponent(appId)}` : "/app", originOf(domain)).href;
}

/** Derived from the domain, so that a private deployment's set-up never goes to the public host. */
export function accountsHost(domain: string): string {
  return new URL(originOf(domain)).host.replace(/^open\./, "accounts.");
}
