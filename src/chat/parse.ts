import { parsePlanRef, parseTaskRef } from "../board/ids.ts";

// Only a command's syntax is normalised here. What follows it stays as typed.

export interface Named {
  name: string;
  aliases: string[];
}

export type Parsed<Command> =
  | { kind: "command"; command: Command; args: string; hasSlash: boolean }
  | { kind: "unknown"; word: string }
  | { kind: "prose" };

export type Ref = { kind: "task" | "plan"; id: number };

const LEADING_SEPARATORS = /^[\s:：,，;；、。]+/;
const REF = /^(?:[tｔpｐ][-－]?|[#＃])[\d０-９]{1,12}(?![\dA-Za-z０-９])/i;

export function trimSeparators(text: string): string {
  return text.replace(LEADING_SEPARATORS, "").trimEnd();
}

/** Splits a leading `T12` or `P3` from the rest. */
export function takeRef(text: string): { ref?: Ref; rest: string } {
  const start = trimSeparators(text);
  const typed = REF.exec(start)?.[0] ?? "";
  const [task, plan] = [parseTaskRef(typed), parsePlanRef(typed)];
  const rest = trimSeparators(start.slice(typed.length));
  if (task !== undefined) return { ref: { kind: "task", id: task }, rest };
  return plan === undefined ? { rest: start } : { ref: { kind: "plan", id: plan }, rest };
}

export function parseCommand<Command extends Named>(text: string, commands: Command[]): Parsed<Command> {
  const slash = /^[/／]\s*/.exec(text)?.[0] ?? "";
  const body = text.slice(slash.length);
  const latin = /^[a-zａ-ｚ]+(?:-[a-z]+)*/i.exec(body)?.[0] ?? "";
  const word = latin.normalize("NFKC").toLowerCase();
  // Chinese needs no space after a command, so the longest alias that fits is the one meant.
  const matches = commands.flatMap((command) =>
    [command.name, ...command.aliases]
      .filter((name) => (latin ? name === word : body.startsWith(name)))
      .map((name) => ({ command, length: name.length })),
  );
  const match = matches.sort((a, b) => b.length - a.length)[0];
  if (!match) {
    const typed = word || /^\p{Script=Han}{1,6}/u.exec(body)?.[0];
    return slash && typed ? { kind: "unknown", word: typed } : { kind: "prose" };
  }
  const after = body.slice(match.length);
  const args = trimSeparators(after);
  // With no slash, 写一篇… and "show me how" are sentences; `写 …`, `看板` and `show T1` are commands.
  const isCommand = slash || args === "" || takeRef(args).ref || (!latin && LEADING_SEPARATORS.test(after));
  return isCommand ? { kind: "command", command: match.command, args, hasSlash: slash !== "" } : { kind: "prose" };
}
