import { Refusal } from "../base/refusal.ts";
import type { Language } from "../base/text/locale.ts";
import { nearest } from "../base/text/nearest.ts";
import { oneLine } from "../base/text/shorten.ts";
import type { NewPlan } from "../board/plans/plans.ts";
import type { TaskOptions } from "../board/tasks/tasks.ts";

/** One text, or one for each language. `{goal}` stands for what was asked. */
export type Wording = string | Partial<Record<Language, string>>;

export interface FlowStep {
  key: string;
  assignee: string;
  title: Wording;
  body?: Wording;
  acceptance?: Wording;
  parents: string[];
  skills: string[];
  verify?: string;
  priority?: number;
  review: boolean;
  carry: boolean;
}

/** A plan's shape, waiting for a goal. */
export interface Flow {
  id: string;
  names: string[];
  description?: Wording;
  tasks: FlowStep[];
}

const GOAL_IN_TITLE = 40;

export function findFlow(flows: Flow[], name: string): Flow {
  const wanted = name.normalize("NFKC").toLowerCase();
  const namesOf = (flow: Flow): string[] => [flow.id, ...flow.names.map((known) => known.toLowerCase())];
  const flow = flows.find(({ id }) => id === wanted) ?? flows.find((known) => namesOf(known).includes(wanted));
  if (flow) return flow;
  throw new Refusal("unknown_flow", {
    name,
    nearest: nearest(name, flows.flatMap(namesOf)),
    choices: flows.map((known) => namesOf(known).join("/")),
  });
}

export function inLanguage(wording: Wording | undefined, language: Language): string {
  return typeof wording === "object" ? (wording[language] ?? Object.values(wording)[0] ?? "") : (wording ?? "");
}

export function planFrom(
  flow: Flow,
  goal: string,
  language: Language,
  optionsFor: (assignee: string) => TaskOptions = () => ({}),
): NewPlan {
  const fill = (wording: Wording | undefined, value: string): string =>
    inLanguage(wording, language)
      .replaceAll("{goal}", () => value)
      .trim();
  const steps = flow.tasks.map(({ title, body, acceptance, review, skills, verify, carry, ...step }) => ({
    ...step,
    title: fill(title, oneLine(goal.trim().split("\n", 1)[0] ?? "", GOAL_IN_TITLE)),
    body: fill(body, goal),
    acceptance: fill(acceptance, goal),
    isCheckpoint: review,
    options: { ...optionsFor(step.assignee), skills, ...(verify && { verify }), ...(carry && { carry }) },
  }));
  return { goal, flow: flow.id, steps };
}
