import { Refusal } from "../store/refusal.ts";
import type { Locale } from "../text/locale.ts";
import { nearest } from "../text/nearest.ts";
import type { Verb } from "./verb.ts";
import { editingVerbs } from "./verbs/editing.ts";
import { makingVerbs } from "./verbs/making.ts";
import { operatingVerbs } from "./verbs/operating.ts";
import { readingVerbs } from "./verbs/reading.ts";
import { steeringVerbs } from "./verbs/steering.ts";
import { workingVerbs } from "./verbs/working.ts";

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
