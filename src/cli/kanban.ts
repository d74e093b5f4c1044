import { verbs } from "../kanban/index.ts";
import type { Verb, VerbContext } from "../kanban/verb.ts";
import { Arguments, usageOf } from "../text/arguments.ts";
import type { Locale } from "../text/locale.ts";
import { table } from "../text/table.ts";
import { type Main, print, unknownCommand, wantsHelp } from "./command.ts";

export const main: Main = async ({ runtime, locale }, [name, ...argv]) => {
  if (name === undefined || name === "help" || wantsHelp([name])) {
    print(table(verbs.map((verb) => [verb.name, summaryOf(verb, locale)])));
    return name === undefined ? 2 : 0;
  }
  const verb = verbs.find((known) => known.name === name || known.aliases?.includes(name));
  if (!verb)
    throw unknownCommand(
      name,
      verbs.map((known) => known.name),
    );
  if (wantsHelp(argv)) return void print(`larkcrew kanban ${usageOf(verb)}\n${summaryOf(verb, locale)}`);

  const args = new Arguments(verb, argv);
  const { board, roles, config } = runtime;
  const context: VerbContext = { board, roles, locale, timeZone: config.timezone, actor: { kind: "host", id: "user" } };
  const output = verb.run(context, args);
  if (args.has("json")) process.stdout.write(`${JSON.stringify(output.json, null, 2)}\n`);
  else print(output.text);
  return 0;
};

function summaryOf(verb: Verb, locale: Locale): string {
  const key = `verb.${verb.name}`;
  return locale.has(key) ? locale.text(key) : "";
}
