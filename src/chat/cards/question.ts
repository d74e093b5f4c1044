import { taskRef } from "../../board/ids.ts";
import { reviewersOf } from "../../board/permissions.ts";
import { getRequest } from "../../board/requests.ts";
import { roleNeeded } from "../../board/runs.ts";
import type { Block, Task } from "../../board/tasks.ts";
import type { Voice } from "../voice.ts";
import { button, type Card, card, type Element, footnote, markdown, row, textForm } from "./elements.ts";
import { excerpt, titleOf } from "./parts.ts";

const QUESTION_BYTES = 8000;

/** Who is called when a task cannot go on. */
export function peopleToAsk(voice: Voice, task: Task, block: Block): string[] {
  const request = getRequest(voice.board, task.requestId);
  return block.kind !== "rejections" && request.requester ? [request.requester] : reviewersOf(voice.board, request);
}

export function questionCard(voice: Voice, task: Task, block: Block, view: string): Card {
  const ref = taskRef(task.id);
  const people = peopleToAsk(voice, task, block);
  const role = voice.role(block.kind === "rejections" ? "reviewer" : roleNeeded(task));
  const count = "count" in block ? block.count : 0;
  return card(
    { title: titleOf({ ref, title: task.title }), subtitle: voice.text("question.subtitle"), colour: "red" },
    [
      markdown(voice.calling(`question.${block.kind}`, { people, role, count }).trim()),
      markdown(excerpt(block.text, QUESTION_BYTES)),
      ...controls(voice, block, view),
      footnote(voice.text(`question.hint.${block.kind}`, { ref, reply_at: voice.hearsBareReplies ? "" : voice.at })),
    ],
  );
}

function controls(voice: Voice, block: Block, view: string): Element[] {
  if (block.kind === "question") {
    const submit = button(voice.text("button.answer"), { action: "answer", view }, "primary_filled");
    return [textForm(voice.text("question.placeholder"), submit)];
  }
  const cancel = button(voice.text("button.cancel"), { action: "cancel", view }, "danger");
  if (block.kind === "failures") {
    return [row(button(voice.text("button.retry"), { action: "retry", view }, "primary_filled"), cancel)];
  }
  const again = button(voice.text("button.one_more_round"), { action: "retry", view }, "primary_filled");
  return [again, row(button(voice.text("button.accept"), { action: "accept", view }), cancel)];
}

/** The same card once it needs nobody: the question stays, and the call and the controls go. */
export function settledQuestionCard(voice: Voice, task: Task, asked: Card): Card {
  const title = titleOf({ ref: taskRef(task.id), title: task.title });
  const question = asked.header?.template === "red" ? asked.body.elements[1] : asked.body.elements[0];
  return card({ title, subtitle: voice.text("question.settled"), colour: "grey" }, [question]);
}
