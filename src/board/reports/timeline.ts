import { type Board, REVIEWER } from "../board.ts";
import type { BoardEvent } from "../events.ts";
import { personAssigned } from "../ids.ts";
import { planOf } from "../requests.ts";
import { versionsIn } from "../review/rounds.ts";
import { getRun } from "../runs/runs.ts";
import { parentsOf } from "../tasks/graph.ts";
import { isOpen, type Task, tasksOf } from "../tasks/tasks.ts";

/** An author or the reviewer agent at work; or a wait for other tasks, a slot, a person, a set time. */
export const SPAN_KINDS = ["work", "check", "parents", "slot", "person", "time"] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

export interface Span {
  kind: SpanKind;
  from: number;
  to: number;
}

interface Track {
  task: Task;
  parents: Task[];
  spans: Span[];
  kind?: SpanKind;
  assignee: string | null;
  isQueued: boolean;
  isDone: boolean;
}

export const isWork = ({ kind }: Span): boolean => kind === "work" || kind === "check";

/** How each task of a request spent its time, replayed from the event log. An open task's last span ends now. */
export function timelinesOf(board: Board, requestId: number): Map<number, Span[]> {
  const tracks = new Map<number | null, Track>();
  for (const task of tasksOf(board, requestId)) {
    const parents = parentsOf(board, task.id);
    tracks.set(task.id, { task, parents, spans: [], assignee: task.assignee, isQueued: false, isDone: false });
  }
  const isPaced = Boolean(planOf(board, requestId)?.pace);
  const sql = "SELECT * FROM events WHERE request_id = ? AND kind NOT IN ('heartbeat', 'commented') ORDER BY id";
  let isPaused = false;
  for (const { kind, taskId, runId, payload, createdAt: at } of board.store.all<BoardEvent>(sql, requestId)) {
    const enter = (track: Track, next: SpanKind | undefined, isQueued: boolean = false): void => {
      track.isQueued = isQueued;
      if (next === track.kind) return;
      const last = track.spans.at(-1);
      if (last && track.kind) last.to = at;
      if (next) track.spans.push({ kind: next, from: at, to: isOpen(track.task) ? board.now() : track.task.updatedAt });
      track.kind = next;
    };
    const isDone = ({ id, completedAt }: Task): boolean =>
      tracks.get(id)?.isDone ?? (completedAt !== null && completedAt <= at);
    const queue = (track: Track, needsTurn: boolean = false): void => {
      if (!track.parents.every(isDone)) enter(track, "parents", true);
      else if (needsTurn) enter(track, "time");
      else enter(track, isPaused || !track.assignee || personAssigned(track.assignee) ? "person" : "slot", true);
    };
    if (kind === "plan_paused" || kind === "plan_resumed") {
      isPaused = kind === "plan_paused";
      for (const track of tracks.values()) if (track.isQueued && track.kind !== "parents") queue(track);
    }
    if (kind === "round_opened") {
      for (const version of versionsIn(board, payload.round_id)) {
        const held = tracks.get(version.taskId);
        if (held && !held.isDone) enter(held, "person");
      }
    }
    const track = tracks.get(taskId);
    if (!track) continue;
    if (kind === "created" || kind === "assigned") track.assignee = payload.assignee;
    if (kind === "completed" || kind === "reopened") track.isDone = kind === "completed";
    switch (kind) {
      case "created":
        if (payload.status === "triage" || payload.status === "blocked") enter(track, "person");
        else queue(track, payload.status === "scheduled");
        break;
      case "promoted":
      case "unblocked":
        queue(track, isPaced && !(kind === "promoted" && payload?.turn));
        break;
      case "run_stopped":
        queue(track, isPaced && ["failed", "timed_out", "stale"].includes(payload.outcome));
        break;
      case "assigned":
      case "linked":
      case "unlinked":
        if (track.isQueued || (kind === "assigned" && track.kind === "work")) queue(track);
        break;
      case "claimed":
        enter(track, runId !== null && getRun(board, runId).role === REVIEWER ? "check" : "work");
        break;
      case "review_requested":
        enter(track, "slot");
        break;
      case "review_passed":
      case "reopened":
        enter(track, "parents");
        break;
      case "blocked":
        enter(track, "person");
        break;
      case "scheduled":
        enter(track, "time");
        break;
      case "completed":
      case "cancelled":
      case "archived":
        enter(track, undefined);
    }
  }
  return new Map([...tracks.values()].map(({ task, spans }) => [task.id, spans]));
}
