import { probablyMeant } from "../../base/text/nearest.ts";
import { parsePlanRef, parseTaskRef } from "../../board/ids.ts";
import { after, normalise, trimBlank, withoutFullStop } from "./normalise.ts";

// Only a command's syntax is normalised here. What follows it stays as typed.

export interface Named {
  name: string;
  aliases: string[];
  /** Its arguments are all syntax, so a phone's closing full stop is no part of them. */
  hasNoFreeText?: true;
}

export type Parsed<Command> =
  | { kind: "command"; command: Command; args: string; hasSlash: boolean; isPhrase?: true }
  | { kind: "unknown"; word: string }
  | { kind: "prose" };

export type Ref = { kind: "task" | "plan"; id: number };

// Two spaces on a phone become a full stop and a space.
const LEADING_SEPARATORS = /^(?:[\s:：,，;；、。\u200b-\u200f\u2060]|\.(?=\s))+/;
const REF = /^(?:[tp][-－‐‑–—]?|[#＃])\d{1,12}(?![\da-z])/;
/** A Chinese keyboard gives 、 for the slash key. */
const SLASH = /^\s*[/／、]\s*/;
/** Further than any command's name or any id reaches. */
const HEAD = 100;
/** What other bots call our commands. */
const OTHER_NAMES: Record<string, string> = {
  status: "board",
  list: "board",
  tasks: "board",
  stop: "cancel",
  状态: "看板",
  进度: "看板",
  任务: "看板",
  停止: "取消",
};

export function trimSeparators(text: string): string {
  return trimBlank(text.replace(LEADING_SEPARATORS, ""));
}

/** Splits a leading `T12` or `P3` from the rest. */
export function takeRef(text: string): { ref?: Ref; rest: string } {
  const start = trimSeparators(text);
  const typed = REF.exec(normalise(start.slice(0, HEAD)))?.[0] ?? "";
  const id = typed.replace(/[－‐‑–—]/, "-");
  const [task, plan] = [parseTaskRef(id), parsePlanRef(id)];
  const rest = trimSeparators(after(start, typed.length)).replace(/^[.．]$/, "");
  if (task !== undefined) return { ref: { kind: "task", id: task }, rest };
  return plan === undefined ? { rest: start } : { ref: { kind: "plan", id: plan }, rest };
}

export function parseCommand<Command extends Named>(text: string, commands: Command[]): Parsed<Command> {
  const head = normalise(text.slice(0, HEAD));
  const slash = SLASH.exec(head)?.[0] ?? "";
  const body = head.slice(slash.length);
  const latin = /^[a-z]+(?:-[a-z]+)*/.exec(body)?.[0] ?? "";
  // `/code/main.ts` and `/plan.md` are paths.
  if (latin && /^[/._][a-z\d]/.test(body.slice(latin.length))) return { kind: "prose" };
  // Chinese needs no space after a command, so the longest alias that fits is the one meant.
  const matches = commands.flatMap((command) =>
    [command.name, ...command.aliases]
      .filter((name) => (/^[a-z]+(?:-[a-z]+)*$/.test(name) ? name === latin : body.startsWith(name)))
      .map((name) => ({ command, length: name.length })),
  );
  const match = matches.sort((a, b) => b.length - a.length)[0];
  if (!match) {
    const word = latin || /^\p{Script=Han}{1,6}/u.exec(body)?.[0];
    // Before Chinese that is nothing like a command, 、 is only punctuation.
    const isStray = slash.includes("、") && !latin && !commandMeant(word ?? "", commands);
    return slash && word && !isStray ? { kind: "unknown", word } : { kind: "prose" };
  }
  const rest = after(text, slash.length + match.length);
  const args = argumentsOf(match.command, trimSeparators(rest));
  // With no slash, 写一篇… and "show me how" are sentences; `写 …`, `看板` and `show T1` are commands.
  const isCommand = slash || args === "" || takeRef(args).ref || (!latin && LEADING_SEPARATORS.test(rest));
  return isCommand ? { kind: "command", command: match.command, args, hasSlash: slash !== "" } : { kind: "prose" };
}

function argumentsOf({ hasNoFreeText }: Named, typed: string): string {
  const bare = withoutFullStop(typed);
  const isOnlyAnId = /^[tprs#][-‐‑–—]?\d+$/.test(normalise(bare.slice(0, HEAD)));
  if (bare !== "" && !isOnlyAnId && !hasNoFreeText) return typed;
  return bare.replace(/(?<=\b[tp])[‐‑–—](?=\d)/gi, "-").replace(/[\u200b-\u200f\u2060\ufeff]/g, "");
}

/** The command that an unknown word was probably meant as, in the language that it was typed in. */
export function commandMeant(word: string, commands: Named[]): string | undefined {
  const isLatin = (name: string): boolean => /^[a-z]/.test(name);
  const names = commands.flatMap(({ name, aliases }) => [name, ...aliases]).filter((n) => isLatin(n) === isLatin(word));
  const letters = (name: string): string => [...name].sort().join("");
  // Chinese runs on into the request, so only its beginning can be the command.
  const typed = isLatin(word) ? word : word.slice(0, 2);
  if (Object.hasOwn(OTHER_NAMES, typed)) return OTHER_NAMES[typed];
  return (
    names.find((name) => letters(name) === letters(typed)) ??
    names.find((name) => typed.length > 2 && name.startsWith(typed)) ??
    probablyMeant(typed, names) ??
    names.find((name) => typed.startsWith(name))
  );
}
