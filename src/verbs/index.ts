import { Refusal } from "../base/refusal.ts";
import type { Locale } from "../base/text/locale.ts";
import { nearest } from "../base/text/nearest.ts";
import { editingVerbs } from "./kanban/editing.ts";
import { makingVerbs } from "./kanban/making.ts";
import { operatingVerbs } from "./kanban/operating.ts";
import { readingVerbs } from "./kanban/reading.ts";
import { steeringVerbs } from "./kanban/steering.ts";
import { workingVerbs } from "./kanban/working.ts";
import type { Verb } from "./verb.ts";

export const verbs: Verb[] = [
  ...makingVerbs,
  ...editingVerbs,
  ...readingVerbs,
  ...workingVerbs,
  ...steeringVerbs,
  ...operatingVerbs,
];

/** Hermes Kanban's verbs that have no equal here. */
const UNSUPPORTED =
  "assignees attach-rm boards daemon decompose diagnostics notify-list notify-subscribe notify-unsubscribe reopen-review repair set-model specify swarm".split(
    " ",
  );

export function findVerb(word: string): Verb {
  const name = word.normalize("NFKC").toLowerCase();
  const verb = verbs.find((known) => known.name === name || known.aliases?.includes(name));
  if (verb) return verb;
  if (UNSUPPORTED.includes(name)) throw new Refusal("usage_unsupported", { name });
  throw new Refusal("usage_unknown_command", {
    word,
    nearest: nearest(
      name,
      verbs.map((known) => known.name),
    ),
  });
}

export function summaryOf(verb: Verb, locale: Locale): string {
  const key = `verb.${verb.name}`;
  return locale.has(key) ? locale.text(key) : "";
}
