import type { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { REVIEWER } from "../../board/board.ts";
import { taskRef } from "../../board/ids.ts";
import { type Round, roundsHolding } from "../../board/review/rounds.ts";
import { approveRound, rejectRound } from "../../board/review/verdicts.ts";
import { approveRun, completeRun, requestChanges } from "../../board/runs/complete.ts";
import { stopRun } from "../../board/runs/failures.ts";
import { askForReview, completeAsPerson, DEFAULT_LEASE_MS, takeOver } from "../../board/runs/manual-runs.ts";
import { claimTask, getRun, heartbeat, type Run, roleNeeded } from "../../board/runs/runs.ts";
import { acceptAsItIs } from "../../board/tasks/blocks.ts";
import { editTask, reclaimTask } from "../../board/tasks/edit.ts";
import { descendantsOf } from "../../board/tasks/graph.ts";
import { expectStatus, getTask, isOpen, type Task } from "../../board/tasks/tasks.ts";
import { authorsWork, mendedWork, personsWork } from "../../crew/hand-in/hand-in.ts";
import type { HandInContext } from "../../crew/tools/tool.ts";
import { Workspace } from "../../crew/workspace/workspace.ts";
import { stateLine } from "../describe.ts";
import { taskJson } from "../json.ts";
import { metadataFrom, secondsFrom } from "../values.ts";
import { gather, type Output, refused, said, taskCalled, tasksCalled, type Verb, type VerbContext } from "../verb.ts";

// The verbs by which a script or a person does an agent's part.

const claim: Verb = {
  name: "claim",
  operands: "ID",
  flags: { ttl: "SECONDS", json: "" },
  async run(context, args) {
    const { board, actor, home } = context;
    const { id } = taskCalled(context, args.operands[0]);
    const leaseMs = (secondsFrom(args, "ttl") ?? DEFAULT_LEASE_MS / 1000) * 1000;
    const run = claimTask(board, actor, id, { owner: `host:${actor.id}`, leaseMs });
    const task = getTask(board, id);
    const workspace = await Workspace.open(board, home.tasks, task, run).catch((error: unknown) => {
      stopRun(board, run.id, "interrupted", "");
      throw error;
    });
    const text = context.locale.text("kanban.claimed", { task: taskRef(id), run: run.id, path: workspace.root });
    return { text, json: { ...taskJson(context, task), run_id: run.id } };
  },
};

const beat: Verb = {
  name: "heartbeat",
  operands: "ID",
  flags: { note: "TEXT", run: "N" },
  run(context, args) {
    const task = checkedTask(context, args.operands[0], args);
    if (task.runId === null) expectStatus(task, "running");
    heartbeat(context.board, context.actor, task.runId as number, args.text("note"));
    return said(context, "kanban.heartbeat", { task: taskRef(task.id) });
  },
};

const complete: Verb = {
  name: "complete",
  operands: "ID...",
  flags: { result: "TEXT", summary: "TEXT", metadata: "JSON", run: "N" },
  async run(context, args) {
    const shared = ["summary", "metadata", "run"].find((flag) => args.has(flag));
    if (shared && args.operands.length > 1) throw new Refusal("usage_one_id_only", { flag: `--${shared}` });
    metadataFrom(args);
    const outputs: Output[] = [];
    for (const typed of args.operands) outputs.push(await handIn(context, typed, args, false).catch(refused));
    return gather(outputs);
  },
  chatFlags: ["result", "summary"],
  runInChat(context, args) {
    const { board, actor, chat } = context;
    const task = taskCalled(context, args.operands[0]);
    const { quotedText, files } = chat?.inputs() ?? { quotedText: "", files: [] };
    const text = args.text("result") || args.text("summary") || quotedText;
    if (text === "" && files.length === 0) throw new Refusal("usage_flag_required", { flag: "--result" });
    completeAsPerson(board, actor, task.id, personsWork(board, task, text, files));
    return said(context, "task.handed_in", { ref: taskRef(task.id) });
  },
};

const requestReview: Verb = {
  name: "request-review",
  operands: "ID",
  flags: { summary: "TEXT", reviewer: "ROLE", metadata: "JSON", force: "", run: "N" },
  run(context, args) {
    if (context.roles.find(args.text("reviewer") ?? REVIEWER)?.id !== REVIEWER)
      throw new Refusal("usage_reviewer_at_create");
    return handIn(context, args.operands[0], args, true);
  },
};

const approve: Verb = {
  name: "approve",
  operands: "ID [COMMENT...]",
  chatFlags: [],

  async run(context, args) {
    const { board, actor, locale } = context;
    const { ref, tasks } = tasksCalled(context, args.operands[0]);
    const task = tasks.find(awaitsAgent) ?? tasks[0];
    const round = tasks.flatMap(({ id }) => roundsHolding(board, id)).findLast(({ state }) => state === "open");
    if (round) approveRound(board, actor, round.id, args.words(1));
    else if (task.block?.kind === "rejections") acceptAsItIs(board, actor, task.id);
    else if (awaitsAgent(task)) {
      const opinion = args.words(1) || locale.text("kanban.approved_in_shell");
      await handInContext(context, task, "reviewer", async (handIn) =>
        approveRun(board, actor, handIn.run.id, opinion, await mendedWork(handIn, opinion, "approve")),
      );
    } else throw new Refusal("not_up_for_review", { ref });
    return statesOf(context, tasks);
  },
};

const sendBack: Verb = {
  name: "request-changes",
  aliases: ["reject"],
  operands: "ID REASON...",
  chatFlags: [],

  async run(context, args) {
    const { board, actor } = context;
    const { ref, tasks } = tasksCalled(context, args.operands[0]);
    const reason = args.words(1);
    const named = ref === taskRef(tasks[0].id) ? tasks[0] : undefined;
    const round = latestRound(context, tasks);
    if (named && awaitsAgent(named)) {
      await handInContext(context, named, "reviewer", async (handIn) =>
        requestChanges(board, actor, handIn.run.id, { reason }, await mendedWork(handIn, reason, "reject")),
      );
    } else if (round)
      rejectRound(board, actor, round.id, { reason, taskIds: named && [named.id], isAfterDelivery: true });
    else throw new Refusal("not_up_for_review", { ref });
    return statesOf(context, tasks);
  },
};

export const workingVerbs: Verb[] = [claim, beat, complete, requestReview, approve, sendBack];

/** `--run N` makes a script whose claim has lapsed fail, instead of finishing someone else's run. */
function checkedTask(context: VerbContext, typed: string | undefined, args: Arguments): Task {
  const task = taskCalled(context, typed);
  if ((args.integer("run") ?? task.runId) !== task.runId) throw new Refusal("run_ended", { task: taskRef(task.id) });
  return task;
}

async function handIn(
  context: VerbContext,
  typed: string | undefined,
  args: Arguments,
  wantsReview: boolean,
): Promise<Output> {
  const { board, actor, locale } = context;
  const [task, result, metadata] = [checkedTask(context, typed, args), args.text("result"), metadataFrom(args)];
  await handInContext(context, task, "author", async (handIn) => {
    const work = await authorsWork(
      handIn,
      args.text("summary") || result || locale.text("kanban.done_in_shell"),
      null,
      metadata,
    );
    board.store.transaction(() => {
      if (wantsReview) askForReview(board, actor, task.id);
      if (result) editTask(board, actor, task.id, { result });
      completeRun(board, actor, handIn.run.id, work);
    });
  });
  return statesOf(context, [task]);
}

/** Hands in under a run, starting one if need be. If the hand-in is refused, a run started here is ended again. */
async function handInContext(
  context: VerbContext,
  task: Task,
  as: "author" | "reviewer",
  work: (handIn: HandInContext) => Promise<unknown>,
): Promise<void> {
  const { board, actor, home } = context;
  const run: Run = takeOver(board, actor, task.id, as);
  try {
    await work({ ...context, run, task, workspace: await Workspace.open(board, home.tasks, task, run) });
  } catch (error) {
    if (run.id !== task.runId && getRun(board, run.id).endedAt === null) reclaimTask(board, actor, task.id);
    throw error;
  }
}

function awaitsAgent(task: Task): boolean {
  return isOpen(task) && task.phase !== "human_review" && roleNeeded(task) === "reviewer";
}

/** The latest open round, else the latest of any, that holds these tasks' work or work built on it. */
function latestRound({ board }: VerbContext, tasks: Task[]): Round | undefined {
  const involved = [
    ...tasks,
    ...descendantsOf(
      board,
      tasks.map(({ id }) => id),
    ),
  ];
  const rounds = involved.flatMap(({ id }) => roundsHolding(board, id)).sort((a, b) => a.id - b.id);
  return rounds.findLast(({ state }) => state === "open") ?? rounds.at(-1);
}

function statesOf(context: VerbContext, tasks: Task[]): Output {
  return { text: tasks.map(({ id }) => stateLine(context, getTask(context.board, id))).join("\n") };
}
