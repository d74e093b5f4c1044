import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, REVIEWER } from "../board.ts";
import { taskRef } from "../ids.ts";
import { mayManage } from "../permissions.ts";
import { getRequest } from "../requests.ts";
import { handOn, needsReview, passAgentReview } from "../review/gate.ts";
import { reopenTasks } from "../review/reopen.ts";
import { insertVerdict, type Verdict } from "../review/rounds.ts";
import { currentVersion, insertVersion, type Mended, verbatimInReview, type Work } from "../review/versions.ts";
import { addComment } from "../tasks/comments.ts";
import { ancestorsOf, descendantsOf, hasLiveChild, parentsOf } from "../tasks/graph.ts";
import type { TaskPatch } from "../tasks/tasks.ts";
import { type Block, changeTask, getTask, isFinished, type Task } from "../tasks/tasks.ts";
import { asRun, endRun, inputsOf, type Run } from "./runs.ts";

// How a run hands in its result: an author completes, the reviewer agent approves or requests changes.

export function completeRun(board: Board, actor: Actor, runId: number, work: Work): Task {
  return asRun(board, runId, (run, task) => {
    if (run.isReview) throw new Refusal("review_needs_verdict", { task: taskRef(task.id) });
    addComment(board, actor, task.id, work.summary, "handoff");
    endRun(board, task, "completed", { summary: work.summary, metadata: work.metadata });
    reviewOrHandOn(board, actor, handOver(board, actor, task, work), work.summary, task.assignee);
    return getTask(board, task.id);
  });
}

export function reviewOrHandOn(
  board: Board,
  actor: Actor,
  task: Task,
  summary: string,
  implementer: string | null,
): void {
  const payload = { summary, implementer, reviewer: REVIEWER };
  if (!needsReview(task)) handOn(board, actor, task);
  else changeTask(board, actor, task, { status: "review", phase: "agent_review" }, "review_requested", payload);
}

export function handOver(board: Board, actor: Actor, task: Task, work: Work): Task {
  const versionId = insertVersion(board, actor, task, work);
  const patch: TaskPatch = {
    versionId,
    isFinal: task.isFinal ?? !hasLiveChild(board, task.id),
    failures: 0,
    options: { ...task.options, handoff: undefined, hadNothingNew: undefined },
  };
  const files = work.files.map((file) => file.name);
  const basis = task.runId === null && { built_on: inputsOf(board, task).parents };
  return changeTask(board, actor, task, patch, "handed_over", { version_id: versionId, files, ...basis });
}

/** `mended` is the work as the reviewer leaves it. */
export function approveRun(board: Board, actor: Actor, runId: number, comment: string, mended: Mended): Task {
  return asRun(board, runId, (run, task) => {
    const judged = judge(board, actor, run, task, { decision: "approve", reason: comment }, mended);
    addComment(board, actor, task.id, comment, "approval");
    passAgentReview(board, actor, judged);
    return getTask(board, task.id);
  });
}

/** Sends the work back to its authors, or blocks the task for a person once the agent has rejected it too often. */
export function requestChanges(
  board: Board,
  actor: Actor,
  runId: number,
  { reason, taskId }: { reason: string; taskId?: number },
  mended: Mended,
): Task {
  return asRun(board, runId, (run, task) => {
    const taskIds = verbatimInReview(board, task) ? [] : tasksToSendBack(board, task, taskId);
    const judged = judge(board, actor, run, task, { decision: "reject", reason }, mended);
    if (!taskIds.includes(task.id)) addComment(board, actor, task.id, reason, "note");
    const count = task.rejections + 1;
    const rejected = changeTask(board, actor, judged, { rejections: count }, "changes_requested", { reason });
    if (taskIds.length === 0) {
      // Asked to review a person's own material: there is no author to send it to, and the opinion is the result.
      passAgentReview(board, actor, rejected);
    } else if (count >= board.limits.agent_rejections) {
      for (const id of taskIds) addComment(board, actor, id, reason, "rejection");
      const block: Block = { kind: "rejections", text: reason, count, taskIds };
      changeTask(board, actor, rejected, { status: "blocked", block }, "blocked", {
        reason,
        kind: block.kind,
      });
    } else reopenTasks(board, actor, taskIds, reason);
    return getTask(board, task.id);
  });
}

/** The task itself, a reviewer task's parents, or the one task upstream that the agent names and may reopen. */
function tasksToSendBack(board: Board, task: Task, named: number | undefined): number[] {
  // An agent has no more say over other people's work than whoever set it to work.
  const { requester } = getRequest(board, task.requestId);
  const mayReopen = ({ requestId }: Task): boolean =>
    requester === null || mayManage(board, { kind: "person", id: requester }, requestId);
  const gated = task.assignee === REVIEWER ? parentsOf(board, task.id).filter(mayReopen) : [task];
  const authors = gated.map(({ id }) => id);
  if (named === undefined || named === task.id) return authors;
  // Further upstream an agent may not undo what a person has approved.
  const undoesApproval = (ancestor: Task): boolean =>
    [ancestor, ...descendantsOf(board, [ancestor.id])].some((other) => needsReview(other) && isFinished(other));
  const upstream = ancestorsOf(board, [task.id]).flatMap((ancestor) =>
    undoesApproval(ancestor) || !mayReopen(ancestor) ? [] : ancestor.id,
  );
  const allowed = [...new Set([...authors, ...upstream])];
  if (!allowed.includes(named)) {
    throw new Refusal("not_in_review", { task: taskRef(named), choices: allowed.map(taskRef) });
  }
  return [named];
}

function judge(
  board: Board,
  actor: Actor,
  run: Run,
  task: Task,
  verdict: Pick<Verdict, "decision" | "reason">,
  { edits, ...mended }: Mended,
): Task {
  if (!run.isReview) throw new Refusal("not_a_review_run", { task: taskRef(task.id) });
  if (verdict.reason.trim() === "") throw new Refusal("opinion_required");
  endRun(board, task, verdict.decision === "approve" ? "completed" : "changes_requested", {
    summary: verdict.reason,
    metadata: edits && { edited_files: edits.files, edits: edits.diff },
  });
  const before = currentVersion(board, task);
  const isUntouched =
    verbatimInReview(board, task) !== undefined ||
    (before !== undefined && isDeepStrictEqual({ ...before, ...mended }, before));
  const judged = isUntouched ? task : handOver(board, actor, task, mended);
  insertVerdict(board, actor, { version_id: judged.versionId as number }, verdict);
  return judged;
}
