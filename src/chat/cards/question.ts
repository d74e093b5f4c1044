import { planRef, taskRef } from "../../board/ids.ts";
import { planOf } from "../../board/requests.ts";
import { currentVersion } from "../../board/review/versions.ts";
import { roleNeeded } from "../../board/runs/runs.ts";
import { commentsOf, openRejections } from "../../board/tasks/comments.ts";
import { parentsOf } from "../../board/tasks/graph.ts";
import type { Block, Task } from "../../board/tasks/tasks.ts";
import type { ChatText } from "../chat-text.ts";
import { peopleToAsk } from "../notices/task-prompts.ts";
import { button, type Card, card, type Element, footnote, markdown, row, textForm } from "./elements.ts";
import { excerpt, section, titleOf } from "./parts.ts";

const TEXT_BYTES = 8000;
const ASIDE_BYTES = 4000;

/** The second element of every prompt holds what is asked, which is all that stays once it is settled. */
export function taskPromptCard(chatText: ChatText, task: Task, view: string): Card {
  const { block } = task;
  if (!block || block.kind === "manual") return assignmentCard(chatText, task, view);
  const role = chatText.role(block.kind === "rejections" ? "reviewer" : roleNeeded(task));
  const plan = planOf(chatText.board, task.requestId);
  const count = "count" in block ? block.count : 0;
  return card({ title: titleFor(task), subtitle: chatText.text("question.subtitle"), colour: "red" }, [
    markdown(
      chatText.calling(`question.${block.kind}`, { people: peopleToAsk(chatText.board, task), role, count }).trim(),
    ),
    markdown(excerpt(block.text, TEXT_BYTES)),
    ...controls(chatText, block, view),
    footnote(
      plan?.pace && block.kind === "question"
        ? chatText.text("question.hint.paced", { pace: plan.pace.phrase, plan: planRef(plan.id) })
        : chatText.text(`question.hint.${block.kind}`, { ref: taskRef(task.id) }),
    ),
  ]);
}

function assignmentCard(chatText: ChatText, task: Task, view: string): Card {
  const { board } = chatText;
  const matter = [task.body || task.title, task.acceptance, planOf(board, task.requestId)?.goal]
    .filter(Boolean)
    .join("\n\n");
  const asked = openRejections(commentsOf(board, task.id)).map(({ body }) => body);
  const handed = parentsOf(board, task.id).map(
    (parent) => `${taskRef(parent.id)} ${currentVersion(board, parent)?.summary ?? ""}`,
  );
  return card({ title: titleFor(task), subtitle: chatText.text("assignment.subtitle"), colour: "orange" }, [
    markdown(
      chatText.calling(asked.length > 0 ? "assignment.again" : "assignment.call", {
        people: peopleToAsk(chatText.board, task),
      }),
    ),
    markdown(excerpt(matter, TEXT_BYTES)),
    asked.length > 0 && section(chatText.text("assignment.changes"), excerpt(asked.join("\n\n"), ASIDE_BYTES)),
    handed.length > 0 && section(chatText.text("assignment.handed"), excerpt(handed.join("\n\n"), ASIDE_BYTES)),
    textForm(chatText.text("assignment.placeholder"), [
      chatText.text("button.hand_in"),
      { action: "hand_in", view },
      "primary_filled",
    ]),
    footnote(
      chatText.text(chatText.hearsBareReplies ? "assignment.hint" : "assignment.hint_at", { ref: taskRef(task.id) }),
    ),
  ]);
}

function controls(chatText: ChatText, block: Block, view: string): Element[] {
  if (block.kind === "question") {
    const label = chatText.text("button.answer");
    return [textForm(chatText.text("question.placeholder"), [label, { action: "answer", view }, "primary_filled"])];
  }
  const cancel = button(chatText.text("button.cancel"), { action: "cancel", view }, "danger");
  if (block.kind === "failures") {
    return [row(button(chatText.text("button.retry"), { action: "retry", view }, "primary_filled"), cancel)];
  }
  const again = button(chatText.text("button.one_more_round"), { action: "retry", view }, "primary_filled");
  return [again, row(button(chatText.text("button.accept"), { action: "accept", view }), cancel)];
}

export function settledPromptCard(chatText: ChatText, task: Task, shown: Card): Card {
  if (shown.header?.template === "grey") return shown;
  return card({ title: titleFor(task), subtitle: chatText.text("question.settled"), colour: "grey" }, [
    shown.body.elements[1],
  ]);
}

function titleFor({ id, title }: Task): string {
  return titleOf({ ref: taskRef(id), title });
}
