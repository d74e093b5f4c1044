import { type Asked, call, relayCrew, type Script } from "./model-server.ts";
import type { World } from "./world.ts";

export const isPlanner = ({ tools }: Asked) => tools.includes("propose_plan");

export const step = (key: string, assignee: string, parents: string[] = []) => ({
  key,
  title: key,
  assignee,
  parents,
  acceptance: `${key}要完整`,
});

export const TWO_STEPS = { title: "发布会", tasks: [step("调研", "researcher"), step("方案", "墨客", ["调研"])] };

export const planning =
  (reply: Script, crew = relayCrew): Script =>
  (asked) =>
    isPlanner(asked) ? reply(asked) : crew(asked);

export const proposing = (plan: object, crew?: Script) => planning(() => call("propose_plan", plan), crew);

export const workers = (world: World) =>
  world.model.requests.filter((asked) => !isPlanner(asked) && !asked.isReview).map(({ task }) => task);

/** The words that the planner is to deal with. */
export const messageOf = ({ brief }: Asked) => /^# The message\n\n(.*?)\n\n(?:\(Said by|## )/s.exec(brief)?.[1] ?? "";

export const act = (command: string) => call("act", { command });

/** Stands in for a planner that takes any words for what its brief says they may answer, and else only replies. */
export const obliging: Script = (asked) => {
  const command = /^## What it may be about.*\n(?:- It .*\n)?- .*?(\/(?:answer|submit|reject|revise) [TP]\d+)/m.exec(
    asked.brief,
  )?.[1];
  return isPlanner(asked) && command && asked.step === 0 ? act(`${command} ${messageOf(asked)}`) : undefined;
};

export const withObligingPlanner =
  (crew?: Script): Script =>
  (asked) =>
    isPlanner(asked) ? (obliging(asked) ?? { text: "军师收到" }) : crew?.(asked);
