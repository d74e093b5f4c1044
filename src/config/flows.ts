import { TABLE_FILE } from "../base/file-types.ts";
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
  /** Stands for a goal that is left out. */
  goal?: Wording;
  /** What it works from: `chat`, `sheet`, a file's name, or the id of earlier work. */
  inputs: string[];
  tasks: FlowStep[];
}

export const TALK_INPUT = "chat";
export const SHEET_INPUT = "sheet";
const GOAL_IN_TITLE = 40;

export function namesOf({ id, names }: Pick<Flow, "id" | "names">): string[] {
  return [id, ...names].map((name) => name.normalize("NFKC").toLowerCase());
}

/** Each name of `own` flows is theirs alone, so a flow that ships later never takes one away. */
export function overlaid(general: Flow[], own: Flow[]): Flow[] {
  const taken = new Set(own.flatMap(namesOf));
  const kept = general.flatMap((flow) => {
    if (own.some(({ id }) => id === flow.id)) return [];
    const [id, ...names] = [flow.id, ...flow.names].filter((name) => !taken.has(name.toLowerCase()));
    return id === undefined ? [] : { ...flow, id, names };
  });
  return [...kept, ...own];
}

/** What a request brings stands in for the talk, for the newest sheet, or for a file of its name. */
export function lackedBy(flow: Flow, brought: { hasQuote: boolean; files: string[] }): Flow {
  const isBrought = (input: string): boolean => {
    if (input === TALK_INPUT) return brought.hasQuote || brought.files.length > 0;
    return brought.files.some((name) => (input === SHEET_INPUT ? TABLE_FILE.test(name) : name === input));
  };
  return { ...flow, inputs: flow.inputs.filter((input) => !isBrought(input)) };
}

export function findFlow(flows: Flow[], name: string): Flow {
  const wanted = name.normalize("NFKC").toLowerCase();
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
    options: {
      ...optionsFor(step.assignee),
      skills,
      ...(verify && { verify }),
      ...(carry && { carry }),
      ...(flow.inputs.length > 0 && step.parents.length === 0 && { inputs: flow.inputs }),
    },
  }));
  return { goal, flow: flow.id, steps };
}
