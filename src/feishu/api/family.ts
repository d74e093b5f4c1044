import type { ErrorRule } from "../errors.ts";

/** What a scope turns on. The wording is `feature.<name>` in config/locales/setup. */
export type Feature =
  | ("send" | "mentions" | "direct" | "files")
  | ("bare" | "quotes" | "owner" | "welcome" | "members")
  | ("doc_links" | "sheet_links" | "doc_copy" | "doc_comments" | "doc_cleanup");

export interface Scope {
  name: string;
  feature: Feature;
  isRequired?: true;
  /** Wider or older scopes that do the same job. */
  or?: string[];
}

/** What one family of Feishu's API declares beside its calls. */
export interface Family {
  scopes: Scope[];
  errors: ErrorRule[];
}
