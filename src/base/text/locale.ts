import { existsSync } from "node:fs";
import { join } from "node:path";
import { shipped } from "../paths.ts";
import { Refusal } from "../refusal.ts";
import { readText } from "./decode.ts";
import { errorText } from "./shorten.ts";
import { type MessageKey, WORDING_PARTS } from "./wording.ts";

export const LANGUAGES = ["zh-CN", "en"] as const;
export type Language = (typeof LANGUAGES)[number];
export type { MessageKey };
export type Params = Record<string, string | number | string[]>;

/** A text not yet put into words. The param `people` holds open ids, and `status` a task's status. */
export interface Phrase {
  key: MessageKey;
  params?: Params;
}

/** How a medium shows plain text and people. */
export interface Medium {
  escape: (text: string) => string;
  person: (id: string) => string;
}

const SHELL = "shell.";
const PLAIN: Medium = { escape: (text) => text, person: (id) => id };

export function isLanguage(value: unknown): value is Language {
  return LANGUAGES.includes(value as Language);
}

export function phraseOf(refusal: Refusal): Phrase {
  return { key: `refusal.${refusal.code}`, params: refusal.details };
}

/** A refusal in the locale's words, and any other error in its own. */
export function explain(error: unknown, locale: Locale): string {
  return error instanceof Refusal ? locale.say(phraseOf(error)) : errorText(error);
}

export class Locale {
  readonly language: Language;
  readonly #messages: Record<string, string>;

  constructor(language: Language, messages: Record<string, string>) {
    this.language = language;
    this.#messages = messages;
  }

  /** With `shell.KEY` for each `KEY` that has one, so that a hint names a command that works there. */
  forShell(): Locale {
    const variants = Object.entries(this.#messages).filter(([key]) => key.startsWith(SHELL));
    const renamed = variants.map(([key, text]) => [key.slice(SHELL.length), text]);
    return new Locale(this.language, { ...this.#messages, ...Object.fromEntries(renamed) });
  }

  has(key: string): key is MessageKey {
    return Object.hasOwn(this.#messages, key);
  }

  text(key: MessageKey, params?: Params): string {
    return this.say({ key, params });
  }

  say({ key, params = {} }: Phrase, medium: Medium = PLAIN): string {
    const pieces = (this.#messages[key] ?? key).split(/\{(\w+)\}/);
    return pieces.map((piece, at) => (at % 2 ? this.#fill(piece, params, medium) : medium.escape(piece))).join("");
  }

  #fill(name: string, params: Params, medium: Medium): string {
    // Only a group chat needs anything typed before a command.
    const value = params[name] ?? (name === "at" ? "" : `{${name}}`);
    const statusKey = `status.${value}`;
    if (name === "status" && this.has(statusKey)) return medium.escape(this.text(statusKey));
    if (!Array.isArray(value)) return medium.escape(String(value));
    return value.map(name === "people" ? medium.person : medium.escape).join(this.text("list_separator"));
  }
}

/** The shipped wording, under any keys that the home's `locales/` folder overrides. */
export class Locales {
  defaultLanguage: Language = "zh-CN";
  readonly #homeRoot: string | undefined;
  readonly #loaded = new Map<Language, Locale>();

  constructor(homeRoot?: string) {
    this.#homeRoot = homeRoot;
  }

  get(wanted?: string | null): Locale {
    const language = isLanguage(wanted) ? wanted : this.defaultLanguage;
    let locale = this.#loaded.get(language);
    if (!locale) {
      const override = this.#homeRoot && join(this.#homeRoot, "locales", `${language}.json`);
      const own = override && existsSync(override) ? readMessages(override) : {};
      const parts = ["", ...WORDING_PARTS].map((part) => readMessages(shipped("locales", part, `${language}.json`)));
      locale = new Locale(language, Object.assign({}, ...parts, own));
      this.#loaded.set(language, locale);
    }
    return locale;
  }
}

function readMessages(path: string): Record<string, string> {
  try {
    const messages: object = JSON.parse(readText(path));
    const [badKey] = Object.entries(messages).find(([, value]) => typeof value !== "string") ?? [];
    if (badKey) throw new Error(badKey);
    return messages as Record<string, string>;
  } catch (error) {
    throw new Refusal("bad_locale", { path, problem: errorText(error) });
  }
}
