import { setTimeout as sleep } from "node:timers/promises";
import { type Asked, call, type Reply, type Script } from "../support/model-server.ts";
import { isPlanner, messageOf, obliging, step } from "../support/planner.ts";
import { ANSWER, type Dice, diceFor, type Ledger, type Request, wishesIn } from "./ledger.ts";

const BAD_REQUEST = { status: 400, message: "injected" };

/** A model that sometimes fails. No two of its drafts are alike, and each lists the wishes that its author had heard. */
export function unsteadyCrew(ledger: Ledger, seed: number): Script {
  const dice = diceFor(seed, "model");
  const mishaps = new Map<Request, Reply[]>();
  let drafts = 0;

  function write({ task, brief, messages }: Asked, request: Request): Reply {
    const changes = wishesIn(brief.split(/^# Task/m)[0] ?? "", request);
    for (const wish of changes) {
      const times = changes.filter((other) => other === wish).length;
      request.briefed.set(wish, Math.max(times, request.briefed.get(wish) ?? 0));
    }
    const told = messages.filter(({ role }) => role === "user").map(({ content }) => content);
    const wishes = [...new Set(wishesIn(told.join(), request))].join(" ");
    const content = `${`稿 ${request.name} N${++drafts} ${wishes}`.trim()}\n`;
    return {
      calls: [
        ["write_file", { path: `${task}.md`, content }],
        ["kanban_complete", { summary: `写好了 ${wishes}` }],
      ],
    };
  }

  function review({ task, brief, lastResult }: Asked, request: Request): Reply {
    const path = brief.includes(`- ${task}.md`) ? `${task}.md` : /^- (T\d+\.md)/m.exec(brief)?.[1];
    const text = /稿 R.*/.exec(lastResult)?.[0];
    if (!text) return call("read_file", { path });
    if (dice.chance(0.05)) return call("kanban_request_changes", { reason: "再写一遍" });
    const mended = dice.chance(0.3) ? text.replace(/N\d+/, `N${++drafts}`) : text;
    request.passed.add(`${mended}\n`);
    if (mended === text) return call("kanban_approve", { comment: "可以" });
    return {
      calls: [
        ["edit_file", { path, old: text, new: mended }],
        ["kanban_approve", { comment: "改过了" }],
      ],
    };
  }

  return async (asked) => {
    if (isPlanner(asked) && messageOf(asked) === ANSWER) return obliging(asked) ?? { text: "好的" };
    const request = ledger.requestIn(/^# (?:Task|Review|The message)[\s\S]*/m.exec(asked.brief)?.[0] ?? "");
    if (!request) return BAD_REQUEST;
    await sleep(dice.upTo(80));
    if (isPlanner(asked)) {
      const [first, second] = [`${request.name} 调研`, `${request.name} 方案`];
      const tasks = [step(first, "researcher"), step(second, "writer", [first])];
      return call("propose_plan", { title: request.name, tasks });
    }
    if (!mishaps.has(request)) mishaps.set(request, mishapsFor(diceFor(seed, `mishaps ${request.name}`)));
    const fault = ledger.isCalm ? undefined : (mishaps.get(request)?.shift() ?? faultBy(dice));
    if (fault) {
      ledger.count("model faults");
      return fault;
    }
    if (asked.isReview) return review(asked, request);
    await request.interruption?.();
    return write(asked, request);
  };
}

/** Troubles that only a person can end. */
function mishapsFor(dice: Dice): Reply[] {
  if (dice.chance(0.03)) return Array(3).fill(BAD_REQUEST);
  return dice.chance(0.04) ? [call("kanban_block", { reason: "给谁看的？" })] : [];
}

function faultBy(dice: Dice): Reply | undefined {
  if (!dice.chance(0.03)) return undefined;
  return dice.pick<Reply>([
    BAD_REQUEST,
    { status: dice.pick([429, 500, 503]), message: "injected" },
    { text: "写到一半", breaks: dice.pick(["cut", "stall"] as const) },
    { text: "写到一半", finish: "length" },
    call("write_file", '{"path": "cut off'),
    call("no_such_tool", {}),
  ]);
}
