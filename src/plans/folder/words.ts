import { readFileSync } from "node:fs";
import type shippedWords from "../../../config/locales/plan-folder/zh-CN.json";
import { shipped } from "../../base/paths.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Language } from "../../base/text/locale.ts";

export type WordKey = keyof typeof shippedWords;
export type WordParams = Record<string, string | number | string[]>;
export type Say = (key: WordKey, params?: WordParams) => string;

const loaded = new Map<Language, Record<WordKey, string>>();

export function wordsIn(language: Language): Say {
  const words: Record<WordKey, string> =
    loaded.get(language) ?? JSON.parse(readFileSync(shipped("locales", "plan-folder", `${language}.json`), "utf8"));
  loaded.set(language, words);
  return (key, params = {}) =>
    words[key].replace(/\{(\w+)\}/g, (whole, name: string) => [params[name] ?? whole].flat().join(words.separator));
}

export function refusal(say: Say, key: WordKey, params?: WordParams): Refusal {
  return new Refusal("as_worded", { text: say(key, params) });
}
