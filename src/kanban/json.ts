import type { Board } from "../board/board.ts";
import { commentsOf } from "../board/comments.ts";
import { findDelivery } from "../board/deliveries.ts";
import { type BoardEvent, eventsOf } from "../board/events.ts";
import { childrenOf, parentsOf } from "../board/graph.ts";
import { taskRef } from "../board/ids.ts";
import { roundsHolding } from "../board/rounds.ts";
import { type Run, runsOf } from "../board/runs.ts";
import type { Task } from "../board/tasks.ts";
import { currentVersion } from "../board/versions.ts";
import { waitingFor } from "../board/waiting.ts";

// The `--json` shapes. Scripts depend on every field: add freely, never rename.

function seconds(time: number | null): number | null {
  return time === null ? null : Math.floor(time / 1000);
}

export function taskJson(board: Board, task: Task): object {
  return {
    id: taskRef(task.id),
    title: task.title,
    body: task.body || null,
    assignee: task.assignee,
    status: task.status,
    priority: task.priority,
    created_by: task.createdBy,
    created_at: seconds(task.createdAt),
    started_at: seconds(task.startedAt),
    completed_at: seconds(task.completedAt),
    chat_id: task.chatId,
    waiting_for: waitingFor(board, task)?.kind ?? null,
  };
}

export function runJson(run: Run): object {
  return {
    id: run.id,
    profile: run.role,
    status: run.outcome === null ? "running" : run.outcome === "completed" ? "done" : run.outcome,
    outcome: run.outcome,
    summary: run.summary,
    error: run.error,
    metadata: run.metadata,
    worker_pid: run.endedAt === null ? run.pid : null,
    started_at: seconds(run.startedAt),
    ended_at: seconds(run.endedAt),
  };
}

export function eventJson({ kind, payload, createdAt, runId, actor }: BoardEvent): object {
  return { kind, payload, created_at: seconds(createdAt), run_id: runId, actor };
}

export function showJson(board: Board, task: Task): object {
  const version = currentVersion(board, task);
  return {
    task: taskJson(board, task),
    latest_summary: version?.summary ?? null,
    parents: parentsOf(board, task.id).map(({ id }) => taskRef(id)),
    children: childrenOf(board, task.id).map(({ id }) => taskRef(id)),
    comments: commentsOf(board, task.id).map(({ author, body, createdAt, kind }) => ({
      author,
      body,
      created_at: seconds(createdAt),
      kind,
    })),
    events: eventsOf(board, task.id).map(eventJson),
    runs: runsOf(board, task.id).map(runJson),
    files: version?.files.map(({ name, hash, size }) => ({ name, sha256: hash, size })) ?? [],
    rounds: roundsHolding(board, task.id).map((round) => {
      const delivery = findDelivery(board, round.id);
      return {
        version: round.number,
        state: round.state,
        delivery: delivery?.state ?? null,
        archived: delivery?.archive ?? [],
      };
    }),
  };
}
