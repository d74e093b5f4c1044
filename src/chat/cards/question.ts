import { personAssigned, taskRef } from "../../board/ids.ts";
import { getRequest, planOf } from "../../board/requests.ts";
import { firstReviewersOf } from "../../board/review/stages.ts";
import { currentVersion } from "../../board/review/versions.ts";
import { roleNeeded } from "../../board/runs/runs.ts";
import { commentsOf, openRejections } from "../../board/tasks/comments.ts";
import { parentsOf } from "../../board/tasks/graph.ts";
import type { Block, Task } from "../../board/tasks/tasks.ts";
import type { Voice } from "../chat-text.ts";
import { button, type Card, card, type Element, footnote, markdown, row, textForm } from "./elements.ts";
import { excerpt, section, titleOf } from "./parts.ts";

const TEXT_BYTES = 8000;
const ASIDE_BYTES = 4000;

/** Who a task's call is for. */
export function peopleToCall(voice: Voice, task: Task): string[] {
  const assigned = task.block ? undefined : personAssigned(task.assignee);
  if (assigned) return [assigned];
  const request = getRequest(voice.board, task.requestId);
  const reviewers = firstReviewersOf(voice.board, request);
  if (request.requester === null) return reviewers;
  // The reviewers may all be outside the chat, where this card does not reach them.
  return task.block?.kind === "rejections" ? [...new Set([...reviewers, request.requester])] : [request.requester];
}

/** The second element of every call holds its matter, which is all that stays once it is settled. */
export function callCard(voice: Voice, task: Task, view: string): Card {
  const { block } = task;
  if (!block || block.kind === "manual") return assignmentCard(voice, task, view);
  const role = voice.role(block.kind === "rejections" ? "reviewer" : roleNeeded(task));
  const count = "count" in block ? block.count : 0;
  return card({ title: titleFor(task), subtitle: voice.text("question.subtitle"), colour: "red" }, [
    markdown(voice.calling(`question.${block.kind}`, { people: peopleToCall(voice, task), role, count }).trim()),
    markdown(excerpt(block.text, TEXT_BYTES)),
    ...controls(voice, block, view),
    footnote(voice.text(`question.hint.${block.kind}`, { ref: taskRef(task.id) })),
  ]);
}

function assignmentCard(voice: Voice, task: Task, view: string): Card {
  const { board } = voice;
  const matter = [task.body || task.title, task.acceptance, planOf(board, task.requestId)?.goal]
    .filter(Boolean)
    .join("\n\n");
  const asked = openRejections(commentsOf(board, task.id)).map(({ body }) => body);
  const handed = parentsOf(board, task.id).map(
    (parent) => `${taskRef(parent.id)} ${currentVersion(board, parent)?.summary ?? ""}`,
  );
  return card({ title: titleFor(task), subtitle: voice.text("assignment.subtitle"), colour: "orange" }, [
    markdown(
      voice.calling(asked.length > 0 ? "assignment.again" : "assignment.call", { people: peopleToCall(voice, task) }),
    ),
    markdown(excerpt(matter, TEXT_BYTES)),
    asked.length > 0 && section(voice.text("assignment.changes"), excerpt(asked.join("\n\n"), ASIDE_BYTES)),
    handed.length > 0 && section(voice.text("assignment.handed"), excerpt(handed.join("\n\n"), ASIDE_BYTES)),
    textForm(voice.text("assignment.placeholder"), [
      voice.text("button.hand_in"),
      { action: "hand_in", view },
      "primary_filled",
    ]),
    footnote(voice.text(voice.hearsBareReplies ? "assignment.hint" : "assignment.hint_at", { ref: taskRef(task.id) })),
  ]);
}

function controls(voice: Voice, block: Block, view: string): Element[] {
  if (block.kind === "question") {
    const label = voice.text("button.answer");
    return [textForm(voice.text("question.placeholder"), [label, { action: "answer", view }, "primary_filled"])];
  }
  const cancel = button(voice.text("button.cancel"), { action: "cancel", view }, "danger");
  if (block.kind === "failures") {
    return [row(button(voice.text("button.retry"), { action: "retry", view }, "primary_filled"), cancel)];
  }
  const again = button(voice.text("button.one_more_round"), { action: "retry", view }, "primary_filled");
  return [again, row(button(voice.text("button.accept"), { action: "accept", view }), cancel)];
}

export function settledCallCard(voice: Voice, task: Task, shown: Card): Card {
  if (shown.header?.template === "grey") return shown;
  return card({ title: titleFor(task), subtitle: voice.text("question.settled"), colour: "grey" }, [
    shown.body.elements[1],
  ]);
}

function titleFor({ id, title }: Task): string {
  return titleOf({ ref: taskRef(id), title });
}
