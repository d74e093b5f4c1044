import { z } from "zod";
import type { Texts } from "../texts.ts";
import { Directory } from "./directory.ts";
import { Documents } from "./documents.ts";
import { randomHex } from "./ids.ts";
import { DEFAULT_LIMITS, DEFAULT_SCOPES, DEFAULT_SWITCHES, type Limits, type Switches } from "./settings.ts";
import type { Store } from "./store.ts";
import { Timeline } from "./timeline.ts";
import { Uploads } from "./uploads.ts";

export const TENANT_KEY = "00000000000000a1";
const OTHER_TENANT_KEY = "00000000000000b2";

export interface Credentials {
  appId: string;
  appSecret: string;
  encryptKey: string;
  verificationToken: string;
}

/** Everything that the local Feishu knows. The API, the pushes and the page all work on this. */
export class Tenant {
  readonly credentials: Credentials;
  readonly pageToken: string;
  readonly directory: Directory;
  readonly timeline: Timeline;
  readonly uploads: Uploads;
  readonly documents: Documents;
  /** Where it listens, once it does. */
  origin = "";
  /** The ids of cards on which a click is waiting for its answer, once for each click. */
  readonly clicking: string[] = [];
  readonly scopes = new Set(DEFAULT_SCOPES);
  readonly switches: Switches = { ...DEFAULT_SWITCHES };
  readonly limits: Limits = { ...DEFAULT_LIMITS };

  constructor(
    readonly store: Store,
    appId: string,
    names: Texts["names"],
    readonly now: () => number,
  ) {
    const secrets = store.table("secret", z.string());
    const secret = (name: string): string => secrets.get(name) ?? secrets.set(name, randomHex(32));
    this.credentials = {
      appId,
      appSecret: secret("app"),
      encryptKey: secret("encrypt"),
      verificationToken: secret("verification"),
    };
    this.pageToken = secret("page");
    this.directory = new Directory(store, appId, names);
    this.timeline = new Timeline(store);
    this.documents = new Documents(store);
    this.uploads = new Uploads(store);
  }

  tenantKeyOf(openId: string): string {
    return this.directory.person(openId)?.kind === "outsider" ? OTHER_TENANT_KEY : TENANT_KEY;
  }

  hasAnyScope(scopes: readonly string[]): boolean {
    return scopes.some((scope) => this.scopes.has(scope));
  }
}
