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
