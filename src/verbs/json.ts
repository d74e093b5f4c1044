import type { Board } from "../board/board.ts";
import { type BoardEvent, eventsOf } from "../board/events.ts";
import { planRef, taskRef } from "../board/ids.ts";
import { planOf } from "../board/requests.ts";
import { archivedPaths } from "../board/review/archives.ts";
import { findDelivery } from "../board/review/deliveries.ts";
import { roundsHolding } from "../board/review/rounds.ts";
import { currentVersion } from "../board/review/versions.ts";
import { spendOfRun } from "../board/runs/budgets.ts";
import { notesOf } from "../board/runs/mailbox.ts";
import { type Run, runsOf } from "../board/runs/runs.ts";
import type { Attachment } from "../board/tasks/attachments.ts";
import { commentsOf } from "../board/tasks/comments.ts";
import { childrenOf, parentsOf } from "../board/tasks/graph.ts";
import { aliasOf, type Task } from "../board/tasks/tasks.ts";
import { waitingFor } from "../board/tasks/waiting.ts";
import { isLate } from "../board/todos/deadlines.ts";
import { workspacePath } from "../crew/workspace/workspace.ts";
import type { Runtime } from "../runtime.ts";

// The `--json` shapes: Hermes Kanban's fields in its order, then ours. Add freely, never rename.

export function seconds(time: number | null): number | null {
  return time === null ? null : Math.floor(time / 1000);
}

export function taskJson({ board, home }: Runtime, task: Task): object {
  const { options } = task;
  const plan = planOf(board, task.requestId);
  const hasFolder = options.site?.kind === "dir" || task.startedAt !== null;
  return {
    id: taskRef(task.id),
    title: task.title,
    body: task.body || null,
    assignee: task.assignee,
    status: task.status,
    priority: task.priority,
    tenant: options.tenant ?? null,
    workspace_kind: options.site?.kind ?? "scratch",
    workspace_path: hasFolder ? workspacePath(home.tasks, task) : (options.site?.path ?? null),
    branch_name: options.site?.branch ?? null,
    project_id: options.site?.project ?? null,
    created_by: task.createdBy,
    created_at: seconds(task.createdAt),
    started_at: seconds(task.startedAt),
    completed_at: seconds(task.completedAt),
    result: options.result ?? null,
    skills: options.skills ?? [],
    max_retries: options.maxRetries ?? null,
    model_override: options.model ?? null,
    provider_override: options.provider ?? null,
    session_id: options.sessionId ?? null,
    workflow_template_id: plan?.flow ?? null,
    current_step_key: options.key ?? null,
    max_runtime_seconds: options.maxRuntimeSeconds ?? null,
    acceptance: task.acceptance || null,
    verify: options.verify ?? null,
    chat_id: task.chatId,
    plan_id: plan ? planRef(plan.id) : null,
    imported_id: aliasOf(board, task.id) ?? null,
    scheduled_at: task.status === "scheduled" ? seconds(task.dueAt) : null,
    waiting_for: waitingFor(board, task)?.kind ?? null,
    due_at: seconds(task.deadline?.at ?? null),
    late: isLate(board, task),
    todo: task.isTodo,
  };
}

export function runStatus({ outcome }: Run): string {
  return outcome === "completed" ? "done" : (outcome ?? "running");
}

export function runJson(board: Board, task: Task, run: Run): object {
  const { inputTokens, outputTokens, cachedTokens, cost } = spendOfRun(board, run.id);
  return {
    id: run.id,
    profile: run.role,
    step_key: task.options.key ?? null,
    status: runStatus(run),
    outcome: run.outcome,
    summary: run.summary,
    error: run.error || null,
    metadata: run.metadata,
    worker_pid: run.endedAt === null ? run.pid : null,
    started_at: seconds(run.startedAt),
    ended_at: seconds(run.endedAt),
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cached_tokens: cachedTokens,
    cost,
  };
}

export function attachmentJson({ board }: Runtime, file: Attachment): object {
  return {
    id: file.id,
    filename: file.name,
    content_type: file.contentType,
    size: file.size,
    uploaded_by: file.addedBy,
    stored_path: board.files.pathOf(file.hash),
    created_at: seconds(file.createdAt),
  };
}

function eventJson({ kind, payload, createdAt, runId, actor }: BoardEvent): object {
  return { kind, payload, created_at: seconds(createdAt), run_id: runId, actor };
}

export function showJson(runtime: Runtime, task: Task, runs: Run[]): object {
  const { board } = runtime;
  const version = currentVersion(board, task);
  const lastSaid = runsOf(board, task.id).findLast(({ summary }) => summary)?.summary;
  return {
    task: taskJson(runtime, task),
    latest_summary: task.options.handoff?.summary ?? version?.summary ?? lastSaid ?? null,
    parents: parentsOf(board, task.id).map(({ id }) => taskRef(id)),
    children: childrenOf(board, task.id).map(({ id }) => taskRef(id)),
    comments: commentsOf(board, task.id).map(({ author, body, createdAt, kind }) => ({
      author,
      body,
      created_at: seconds(createdAt),
      kind,
    })),
    events: eventsOf(board, task.id).map(eventJson),
    runs: runs.map((run) => runJson(board, task, run)),
    files: version?.files.map(({ name, hash, size }) => ({ name, sha256: hash, size })) ?? [],
    mailbox: notesOf(board, task.id).map((note) => ({
      from: note.fromRole,
      from_task: taskRef(note.fromTask),
      to: note.toRole,
      to_task: note.toTask && taskRef(note.toTask),
      text: note.body,
      created_at: seconds(note.createdAt),
    })),
    archived: archivedPaths(board, task.id),
    rounds: roundsHolding(board, task.id).map(({ id, number, state }) => ({
      version: number,
      state,
      delivery: findDelivery(board, id)?.state ?? null,
    })),
  };
}
