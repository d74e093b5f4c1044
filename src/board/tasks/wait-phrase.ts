import type { Language, Phrase } from "../../base/text/locale.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { formatTime, withWeekday } from "../../base/time.ts";
import { planRef, taskRef } from "../ids.ts";
import type { Wait } from "./waiting.ts";

export interface Naming {
  role: (id: string | null) => string;
  timeZone: string;
  language: Language;
}

/** What a task waits for, in words; the same in chat and in a terminal. */
export function waitPhrase(wait: Wait, naming: Naming): Phrase {
  switch (wait.kind) {
    case "start":
    case "assignee":
      return { key: `wait.${wait.kind}` };
    case "parents":
    case "abandoned_parents":
    case "siblings":
      return { key: `wait.${wait.kind}`, params: { tasks: wait.taskIds.slice(0, 20).map(taskRef) } };
    case "time":
      return wait.at === null
        ? { key: "wait.parked" }
        : { key: "wait.time", params: { time: withWeekday(wait.at, naming.timeZone, naming.language) } };
    case "turn":
      if (wait.after)
        return {
          key: wait.after.isBlocked ? "wait.turn_after_block" : "wait.turn_after",
          params: { task: taskRef(wait.after.id) },
        };
      return { key: "wait.turn", params: { time: wait.at === null ? "-" : formatTime(wait.at, naming.timeZone) } };
    case "plan_pause":
    case "plan_blocker":
      return { key: `wait.${wait.kind}`, params: { plan: planRef(wait.planId) } };
    case "slot":
    case "retry":
    case "author":
    case "reviewer":
      return { key: `wait.${wait.kind}`, params: { role: naming.role(wait.role) } };
    case "person":
      return { key: "wait.person", params: { people: wait.people } };
    case "approval":
      return {
        key: wait.people.length > 0 ? "wait.approval" : "wait.approval_anyone",
        params: { people: wait.people, version: wait.version },
      };
    case "other_app":
      return { key: "wait.other_app", params: { app: wait.app } };
    case "hold":
      return { key: `wait.${wait.hold.kind}`, params: "detail" in wait.hold ? { ...wait.hold } : {} };
    case "budget":
      return { key: `wait.budget_${wait.budget.kind}` };
    case "blocked": {
      const { block } = wait;
      const count = "count" in block ? block.count : 0;
      return { key: `wait.${block.kind}`, params: { text: oneLine(block.text, 120), count } };
    }
  }
}
