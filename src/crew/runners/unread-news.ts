import type { Tools } from "../tools/tool.ts";
import type { Assignment } from "./runner.ts";

/** Turns a hand-in back if news came while the model wrote its last step, since the model would never read it. */
export function guardUnreadNews(assignment: Assignment): Assignment {
  const { tools, news, context, handInProse } = assignment;
  if (context.task.kind === "planner") return assignment;
  const objection = (): string | undefined => {
    const latest = news.take();
    return latest ? `Not yet: this came while you worked. Deal with it, then end your run.\n\n${latest}` : undefined;
  };
  const guarded: Tools = { ...tools };
  for (const [name, tool] of Object.entries(tools).filter(([, one]) => one.handsIn)) {
    guarded[name] = {
      ...tool,
      async run(...args) {
        const unheard = objection();
        if (unheard) throw new Error(unheard);
        return tool.run(...args);
      },
    };
  }
  return { ...assignment, tools: guarded, handInProse: async (text) => objection() ?? handInProse(text) };
}
