import { Refusal } from "../../src/base/refusal.ts";
import { planRef } from "../../src/board/ids.ts";
import { planOf } from "../../src/board/requests.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { isGoAhead } from "../../src/chat/language/vocabulary.ts";
import { requestsInContext } from "../../src/chat/situation/subjects.ts";
import { pause, resume, start } from "../../src/verbs/plan.ts";
import type { Verb } from "../../src/verbs/verb.ts";
import { runLine } from "../verbs.ts";

export const planSteering: Command[] = [
  {
    ...steering(start, ["开始", "开始吧", "开始执行", "启动"]),
    guide: "P3: starts a draft",
    inWords: "offer",
    hasNoFreeText: true,
    // `开始 P1 吧`, `P1 可以开始了`.
    phrase(text) {
      const [, before, ref, after] = /^(.{0,30}?)\s*(p-?\d+)\s*(.{0,30})$/i.exec(text) ?? [];
      return isGoAhead(`${before}${after}`) ? ref : undefined;
    },
  },
  {
    ...steering(pause, ["暂停"]),
    guide: "[P3]: stops a plan where it is. For a task outside any plan, use /kanban block",
    inWords: "run",
    hasNoFreeText: true,
  },
  {
    ...steering(resume, ["继续"]),
    guide: "[P3]: lets a paused plan go on, or gives a paced one a turn now",
    inWords: "run",
    phrase: (text) =>
      /^(?:resume the open plan|继续(?:未完成的|之前的)?计划)[\s.。!！]*$/i.test(text) ? "" : undefined,
  },
];

/** Takes its plan from the quoted card when none is named. */
function steering(verb: Verb, aliases: string[]): Omit<Command, "guide" | "inWords"> {
  return {
    name: verb.name,
    aliases,
    withoutSlash: "plan",
    run(ctx, args) {
      const requestIds = takeRef(args).ref ? [] : requestsInContext(ctx);
      const [quoted, another] = requestIds.flatMap((id) => planOf(ctx.board, id) ?? []);
      if (!quoted && requestIds.length > 0) throw new Refusal("not_a_plan", { command: verb.name });
      runLine(ctx, verb, quoted && !another ? `${planRef(quoted.id)} ${args}` : args);
    },
  };
}
