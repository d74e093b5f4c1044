import { z } from "zod";
import { Refusal } from "../refusal.ts";
import { randomHex, sameSecret } from "../tenant/ids.ts";
import { HOUR_MS } from "../tenant/settings.ts";
import type { Tenant } from "../tenant/tenant.ts";

const LIFETIME_MS = 2 * HOUR_MS;
const RENEWAL_MS = HOUR_MS / 2;

const requestSchema = z.object({ app_id: z.string(), app_secret: z.string() });

/** Tenant access tokens. The same one is handed out until its last half hour, when two are valid at once. */
export class Tokens {
  #valid: { token: string; expiresAt: number }[] = [];

  constructor(readonly tenant: Tenant) {}

  issue(body: unknown): { tenant_access_token: string; expire: number } {
    const { credentials } = this.tenant;
    const request = requestSchema.safeParse(body).data;
    if (request?.app_id !== credentials.appId) throw new Refusal(10003, "invalid param");
    if (!sameSecret(request.app_secret, credentials.appSecret)) throw new Refusal(10014, "app secret invalid");
    const now = this.tenant.now();
    let newest = this.#valid.at(-1);
    if (!newest || newest.expiresAt - now < RENEWAL_MS) {
      newest = { token: `t-${randomHex(40)}`, expiresAt: now + LIFETIME_MS };
      this.#valid = [...this.#valid.slice(-1), newest];
    }
    return { tenant_access_token: newest.token, expire: Math.floor((newest.expiresAt - now) / 1000) };
  }

  check(authorization: string | undefined): void {
    const given = authorization?.match(/^Bearer (.+)$/)?.[1];
    if (!given) throw new Refusal(99991661, "Missing access token for authorization.");
    if (!this.#valid.some(({ token, expiresAt }) => sameSecret(given, token) && expiresAt > this.tenant.now())) {
      throw new Refusal(99991663, "Invalid access token for authorization.");
    }
  }

  expireAll(): void {
    this.#valid = [];
  }
}
