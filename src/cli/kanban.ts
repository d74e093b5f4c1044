import { findVerb, summaryOf, verbs } from "../kanban/index.ts";
import type { VerbContext } from "../kanban/verb.ts";
import { Refusal } from "../store/refusal.ts";
import { Arguments, usageOf } from "../text/arguments.ts";
import { phraseOf } from "../text/locale.ts";
import { table } from "../text/table.ts";
import { type Main, print, printError, wantsHelp } from "./command.ts";

export const main: Main = async ({ runtime, locale }, given) => {
  const [name, ...argv] = withoutBoard(given);
  if (name === undefined || name === "help" || wantsHelp([name])) {
    print(table(verbs.map((verb) => [verb.name, summaryOf(verb, locale)])));
    return name === undefined ? 2 : 0;
  }
  const verb = findVerb(name);
  if (wantsHelp(argv)) return void print(`larkcrew kanban ${usageOf(verb)}\n${summaryOf(verb, locale)}`);

  const args = new Arguments(verb, argv);
  const id = process.env.LARKCREW_PROFILE || process.env.HERMES_PROFILE || "user";
  const context: VerbContext = { ...runtime, locale, actor: { kind: "host", id } };
  const { text, json, refusals = [] } = await verb.run(context, args);
  if (args.has("json")) process.stdout.write(`${JSON.stringify(json, null, 2)}\n`);
  else if (text) print(text);
  for (const refusal of refusals) printError(locale.say(phraseOf(refusal)));
  return refusals.length > 0 ? 1 : 0;
};

/** A home is one board, which Hermes's scripts may know as `default`. */
function withoutBoard(argv: string[]): string[] {
  const [flag, inline] = argv[0]?.split("=") ?? [];
  if (flag !== "--board") return argv;
  if ((inline ?? argv[1]) !== "default") throw new Refusal("usage_one_board");
  return argv.slice(inline === undefined ? 2 : 1);
}
