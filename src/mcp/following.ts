import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { Refusal } from "../base/refusal.ts";
import { fileSize } from "../base/text/shorten.ts";
import { findDelivery } from "../board/review/deliveries.ts";
import { type Round, roundsHolding } from "../board/review/rounds.ts";
import { isOpen } from "../board/tasks/tasks.ts";
import { needsPerson } from "../board/tasks/wait-reasons.ts";
import { waitingFor } from "../board/tasks/waiting.ts";
import { page, readBytes } from "../crew/tools/files.ts";
import { stateLine } from "../verbs/describe.ts";
import { tasksCalled, type VerbContext } from "../verbs/verb.ts";
import { type BoardTools, boardTool, id } from "./board-tool.ts";

const LOOK_EVERY_MS = 200;
/** Many clients give up on a call after a minute. */
const USUAL_WAIT_SECONDS = 50;

export function followingTools(): BoardTools {
  /** What each wait last answered, so that a change between two calls is not missed. */
  const told = new Map<string, string>();
  return {
    kanban_wait: boardTool({
      description:
        "Wait until a task or plan changes, then say where it stands. It answers at once if the work is closed, has " +
        "changed since your last wait, or needs a person and you have not been told. Call it again to keep following.",
      input: z.strictObject({ id, timeout_seconds: z.number().min(0).max(600).default(USUAL_WAIT_SECONDS) }),
      isReadOnly: true,
      async run(input, context) {
        const deadline = Date.now() + input.timeout_seconds * 1000;
        let now = standing(context, input.id);
        const known = told.get(now.ref) ?? (now.needsPerson ? "" : now.text);
        const isSame = (): boolean => now.text === known && now.isOpen;
        while (isSame() && Date.now() < deadline) {
          await sleep(LOOK_EVERY_MS, undefined, { signal: context.signal });
          now = standing(context, input.id);
        }
        told.set(now.ref, now.text);
        return isSame() ? `${now.text}\n${context.locale.text("mcp.no_change")}` : now.text;
      },
    }),

    read_delivery: boardTool({
      description:
        "Read approved work. Without `file`: the delivery's message and its files' names. With it: that file as " +
        "text (also from PDF, Word, Excel and PowerPoint; a long one comes in pages) or as a picture.",
      input: z.strictObject({ id, file: z.string().optional(), page }),
      isReadOnly: true,
      run(input, context) {
        const { text, files } = deliveredRound(context, input.id);
        if (input.file === undefined)
          return [text, ...files.map(({ name, size }) => `- ${name} (${fileSize(size)})`)].join("\n");
        const file = files.find(({ name }) => name === input.file) ?? files.find(({ path }) => path === input.file);
        if (!file) throw new Refusal("not_in_delivery", { name: input.file, choices: files.map(({ name }) => name) });
        return readBytes(file.name, context.board.files.read(file), input.page);
      },
    }),
  };
}

function standing(
  context: VerbContext,
  typed: string,
): { ref: string; text: string; isOpen: boolean; needsPerson: boolean } {
  const { ref, tasks } = tasksCalled(context, typed);
  const waits = tasks.flatMap((task) => waitingFor(context.board, task) ?? []);
  return {
    ref,
    text: tasks.map((task) => stateLine(context, task)).join("\n"),
    isOpen: tasks.some(isOpen),
    needsPerson: waits.some(needsPerson),
  };
}

/** Only what has passed the gate and has not been sent back since. */
function deliveredRound(context: VerbContext, typed: string): Round {
  const { board } = context;
  const { ref, tasks } = tasksCalled(context, typed);
  const [latest] = tasks
    .flatMap((task) => roundsHolding(board, task.id))
    .filter((round) => round.state === "approved" && (findDelivery(board, round.id)?.state ?? "void") !== "void")
    .sort((a, b) => b.id - a.id);
  if (!latest) throw new Refusal("nothing_delivered", { ref });
  return latest;
}
