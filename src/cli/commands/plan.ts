import { planVerbs } from "../../verbs/plan.ts";
import type { Verb } from "../../verbs/verb.ts";
import { type Main, unknownCommand } from "../command.ts";
import { runVerb } from "../run-verb.ts";

export const main: Main = (shell, argv) => {
  const summaryOf = ({ name }: Verb): string => {
    const key = `plan_verb.${name}`;
    return shell.locale.has(key) ? shell.locale.text(key) : "";
  };
  return runVerb(shell, { name: "plan", verbs: planVerbs, find, summaryOf }, argv);
};

function find(word: string): Verb {
  const verb = planVerbs.find(({ name }) => name === word);
  if (!verb)
    throw unknownCommand(
      word,
      planVerbs.map(({ name }) => name),
    );
  return verb;
}
