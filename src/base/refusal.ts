import type { MessageKey } from "./text/wording.ts";

type WithoutPrefix<Key> = Key extends `refusal.${infer Code}` ? Code : never;

export type RefusalCode = WithoutPrefix<MessageKey>;
export type RefusalDetails = Record<string, string | number | string[]>;

/** A "no" that a person or an agent can act on. Its wording is `refusal.<code>` in config/locales. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  readonly details: RefusalDetails;

  constructor(code: RefusalCode, details: RefusalDetails = {}) {
    super(code);
    this.name = "Refusal";
    this.code = code;
    this.details = details;
  }
}
