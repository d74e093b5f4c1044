import { readFileSync } from "node:fs";
import type { Arguments } from "../base/arguments.ts";
import { Refusal } from "../base/refusal.ts";
import { decodeText } from "../base/text/decode.ts";
import { type Actor, REVIEWER } from "../board/board.ts";
import type { Deadline } from "../board/tasks/tasks.ts";
import { readMoment } from "../calendar/index.ts";
import { parseDuration } from "../calendar/when.ts";
import { checkAhead, deadlineFor } from "../plans/due-dates.ts";
import { calendarOf } from "../plans/pace.ts";
import { readHostFile } from "./read-file.ts";
import type { VerbContext } from "./verb.ts";

// Readers for the values of flags that several verbs share.

/** `--body TEXT`, or from a shell `--body-file F`, with `-` for standard input. */
export function bodyFrom({ board, chat }: VerbContext, args: Arguments): string | undefined {
  const typed = args.text("body");
  const path = args.text("body-file") ?? (typed === "-" && !chat ? "-" : undefined);
  if (path === undefined) return typed;
  if (args.has("body") && args.has("body-file"))
    throw new Refusal("usage_one_of", { flags: ["--body", "--body-file"] });
  const bytes = path === "-" ? readFileSync(0) : readHostFile(board, path);
  return decodeText(bytes, path === "-" ? "stdin" : path)
    .replace(/\r\n?/g, "\n")
    .replace(/\n+$/, "");
}

function personFrom(typed: string): string {
  const id = /^@?(ou_[\w-]+)$/.exec(typed)?.[1];
  if (!id) throw new Refusal("not_a_person", { name: typed });
  return id;
}

/** A role by any of its names, a person as `@` and their open id, or `none`. */
export function assigneeFrom({ roles }: VerbContext, typed: string | undefined): string | null {
  if (typed === undefined || ["", "none", "-", "null"].includes(typed.toLowerCase())) return null;
  const role = roles.find(typed.replace(/^@/, ""));
  if (role) return roles.worker(role.id).id;
  return /^(@|ou_)/.test(typed) ? `@${personFrom(typed)}` : roles.worker(typed).id;
}

/** The people that `--reviewer` names. The reviewer agent always reviews, so naming it adds nothing. */
export function reviewersFrom({ roles }: VerbContext, args: Arguments): string[] {
  return args
    .list("reviewer")
    .filter((typed) => roles.find(typed)?.id !== REVIEWER)
    .map(personFrom);
}

/** A date that lies ahead, or `none`. */
export function dueFrom(
  { board, config, locale }: Pick<VerbContext, "board" | "config" | "locale">,
  typed: string,
): Deadline | null {
  if (/^(?:none|无|不限)$/i.test(typed.trim())) return null;
  const now = board.now();
  const deadline = deadlineFor(readMoment(typed, now, calendarOf(config)), now, config.timezone);
  return checkAhead(deadline, now, config.timezone, locale);
}

export function secondsFrom(args: Arguments, flag: string): number | undefined {
  const value = args.text(flag);
  const seconds = value === undefined ? undefined : parseDuration(value);
  if (value !== undefined && !seconds) throw new Refusal("usage_bad_duration", { flag: `--${flag}`, value });
  return seconds;
}

export function metadataFrom(args: Arguments): Record<string, unknown> | undefined {
  const typed = args.text("metadata");
  if (typed === undefined) return undefined;
  try {
    const value = JSON.parse(typed);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // Text that is not JSON is refused below, like JSON of the wrong kind.
  }
  throw new Refusal("usage_bad_metadata");
}

/** A shell may sign its work with any name. */
export function actorFrom({ actor }: VerbContext, args: Arguments, flag: string): Actor {
  return { ...actor, id: args.text(flag) || actor.id };
}
