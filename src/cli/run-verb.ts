import { Arguments, usageOf } from "../base/arguments.ts";
import { phraseOf } from "../base/text/locale.ts";
import { table } from "../base/text/table.ts";
import type { Terminal, Verb, VerbContext } from "../verbs/verb.ts";
import { print, printError, type Shell, stopRequested, wantsHelp } from "./command.ts";

export interface Family {
  name: "kanban" | "plan";
  verbs: Verb[];
  find: (word: string) => Verb;
  summaryOf: (verb: Verb) => string;
}

export async function runVerb({ runtime, locale }: Shell, family: Family, [name, ...argv]: string[]): Promise<number> {
  if (name === undefined || name === "help" || wantsHelp([name])) {
    print(table(family.verbs.map((verb) => [verb.name, family.summaryOf(verb)])));
    return name === undefined ? 2 : 0;
  }
  const verb = family.find(name);
  if (wantsHelp(argv)) {
    print(`larkcrew ${family.name} ${usageOf(verb)}\n${family.summaryOf(verb)}`);
    return 0;
  }
  const args = new Arguments(verb, argv);
  const id = process.env.LARKCREW_PROFILE || process.env.HERMES_PROFILE || "user";
  const terminal: Terminal = {
    print,
    printError,
    stopRequested,
    // These two load the whole engine, which no other verb should pay for.
    dispatch: async (flags) => (await import("./dispatch.ts")).dispatch(context, flags),
    awaitPlanner: async (ask, describe) => (await import("./await-planner.ts")).awaitPlanner(context, ask, describe),
  };
  const context: VerbContext = { ...runtime, locale, actor: { kind: "host", id }, terminal };
  const { text, json, refusals = [] } = await verb.run(context, args);
  if (args.has("json")) process.stdout.write(`${JSON.stringify(json, null, 2)}\n`);
  else if (text) print(text);
  for (const refusal of refusals) printError(locale.say(phraseOf(refusal)));
  return refusals.length > 0 ? 1 : 0;
}
