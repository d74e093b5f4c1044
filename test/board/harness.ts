import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { REVIEWER } from "../../src/board/board.ts";
import { createPlan, type PlanTask } from "../../src/board/plans/plans.ts";
import { getRound, type Round } from "../../src/board/review/rounds.ts";
import { approveRun, completeRun, requestChanges } from "../../src/board/runs/complete.ts";
import { claimTask } from "../../src/board/runs/runs.ts";
import { createTask, type NewTask } from "../../src/board/tasks/create.ts";
import { getTask, tasksOf } from "../../src/board/tasks/tasks.ts";
import { waitingFor } from "../../src/board/tasks/waiting.ts";
import { tempFolder } from "../support/temp.ts";
import { AGENT, CLAIM, IN_CHAT, openBoard, REQUESTER, workOf } from "./open-board.ts";

/** A board with one chat, and a word for each step of a story. */
export function startBoard(origin = IN_CHAT) {
  const board = openBoard(join(tempFolder(), "larkcrew.db"));
  onTestFinished(() => board.store.close());
  const claim = (id: number) => claimTask(board, AGENT, id, CLAIM).id;
  const rounds = () => board.store.all<Round>("SELECT * FROM rounds ORDER BY id");
  const story = {
    board,
    claim,
    rounds,
    create: (draft: Partial<NewTask> = {}) =>
      createTask(board, REQUESTER, { title: "task", assignee: "writer", ...draft }, origin).id,
    reviewerOf: (...parents: number[]) => story.create({ assignee: REVIEWER, parents }),
    /** Returns the tasks' ids by key. Steps must be given parents first. */
    plan<Key extends string>(shape: Record<Key, Partial<PlanTask>>) {
      const steps = Object.entries<Partial<PlanTask>>(shape).map(
        ([key, step]): PlanTask => ({ key, title: key, assignee: "writer", parents: [], ...step }),
      );
      const tasks = tasksOf(board, createPlan(board, REQUESTER, { goal: "goal", steps }, origin).requestId);
      return Object.fromEntries(tasks.map((task) => [task.options.key, task.id])) as Record<Key, number>;
    },
    complete: (id: number, text = `draft ${id}`) => completeRun(board, AGENT, claim(id), workOf(id, text)),
    agentApproves: (id: number, text = `mended ${id}`) => approveRun(board, AGENT, claim(id), "good", workOf(id, text)),
    agentRejects: (id: number, taskId?: number) =>
      requestChanges(board, AGENT, claim(id), { reason: "wrong", taskId }, workOf(id, "as it was")),
    /** Takes a task as far as it goes without a person. */
    pass(id: number) {
      story.complete(id);
      story.agentApproves(id);
    },
    task: (id: number) => getTask(board, id),
    statuses: (...ids: number[]) => ids.map((id) => getTask(board, id).status),
    waits: (id: number) => waitingFor(board, getTask(board, id)),
    lastRound: () => (rounds().at(-1) as Round).id,
    stateOf: (roundId: number) => getRound(board, roundId).state,
    deliveries: () => board.store.values<string>("SELECT state FROM deliveries ORDER BY id"),
  };
  return story;
}

export function refusal(code: string) {
  return expect.objectContaining({ name: "Refusal", code });
}
