import { Refusal } from "../../base/refusal.ts";
import { findVerb, summaryOf, verbs } from "../../verbs/index.ts";
import type { Main } from "../command.ts";
import { runVerb } from "../run-verb.ts";

export const main: Main = (shell, argv) =>
  runVerb(
    shell,
    { name: "kanban", verbs, find: findVerb, summaryOf: (verb) => summaryOf(verb, shell.locale) },
    withoutBoard(argv),
  );

/** A home is one board, which Hermes's scripts may know as `default`. */
function withoutBoard(argv: string[]): string[] {
  const [flag, inline] = argv[0]?.split("=") ?? [];
  if (flag !== "--board") return argv;
  if ((inline ?? argv[1]) !== "default") throw new Refusal("usage_one_board");
  return argv.slice(inline === undefined ? 2 : 1);
}
