import { oneLine } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { parsePlanRef, parseTaskRef } from "../../board/ids.ts";
import type { Act } from "../../board/planner/acts.ts";
import { actsOf } from "../../board/planner/acts.ts";
import { replyIn } from "../../board/planner/conversation.ts";
import { findPlan, getRequest, planOf } from "../../board/requests.ts";
import { attachmentsOfRequest } from "../../board/tasks/attachments.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { findTask, getTask, isOpen, planningTasksOf } from "../../board/tasks/tasks.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import type { ChatText } from "../chat-text.ts";
import type { Message } from "../message.ts";
import type { Card, Element } from "./elements.ts";
import { button, card, footnote, markdown } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { fitPlain } from "./markdown.ts";
import { excerpt } from "./parts.ts";

const REPLY_BYTES = 20_000;
const RESULTS_BYTES = 6000;
const LABEL_CHARS = 18;
const INPUTS_NAMED = 6;
/** A button that takes the person's own words says what it does with them, and does not repeat them. */
const LABELS = ["answer", "submit", "revise", "reject", "retry", "comment", "write", "cancel"] as const;

/** The planner's part in one message: that it is thinking, and then its answer, its acts and its offers. */
export function plannerCard(chatText: ChatText, task: Task, view: string): Card {
  const { board } = chatText;
  const reply = isOpen(task) ? undefined : replyIn(board, task.id);
  const acts = actElements(chatText, task, view);
  if (!reply) return card({ summary: chatText.text("planner.thinking") }, [thinkingLine(chatText, task), ...acts]);
  const [last] = shownActs(board, task).slice(-1);
  const words =
    reply.kind === "failure"
      ? chatText.rich("planner.failed", { error: oneLine(reply.text, 300) })
      : excerpt(reply.text, REPLY_BYTES);
  const isReplyFirst = last?.origin !== "planner";
  const summary = oneLine(
    reply.text ||
      last?.result ||
      (last?.state === "offered" ? last.command : chatText.text(last ? "planner.acted" : "question.settled")),
    80,
  );
  return card({ summary }, [
    ...(isReplyFirst ? [] : acts),
    (words !== "" || acts.length === 0) && markdown(words || chatText.rich("question.settled")),
    ...(isReplyFirst ? acts : []),
    reply.kind === "question" && footnote(chatText.text("planner.answer_hint")),
  ]);
}

export function thinkingLine(chatText: ChatText, task: Task): Element {
  const { key, params } = chatText.stateOf(task);
  const isAtWork = !isOpen(task) || key === "wait.author" || key === "wait.slot";
  return markdown(coloured("grey", isAtWork ? chatText.rich("planner.thinking") : chatText.rich(key, params)));
}

/** Each command that was run is shown by its own result, so that no model's account of it is needed. */
function actElements(chatText: ChatText, task: Task, view: string): Element[] {
  const room = { bytes: RESULTS_BYTES, tables: 0 };
  return shownActs(chatText.board, task).flatMap((act) => {
    const line = act.state === "offered" ? offerLine(chatText, act) : "";
    const mark = { done: "✓ ", refused: "✗ ", offered: "", pending: "" }[act.state];
    // A command whose effect shows on another card says nothing itself.
    const result = act.result || (act.state === "done" ? chatText.text("planner.acted") : "");
    const used = act.state === "done" ? ((act.message as Message).files ?? []) : [];
    const files = used.flatMap(({ name }) => (result.includes(name) ? [] : `\n📎 ${name}`));
    const text = [fitPlain(mark + result + files.join(""), room).markdown, line].filter(Boolean).join("\n");
    const tap =
      act.state === "offered" &&
      button(
        labelOf(chatText, act),
        { action: "act", view, act: act.id },
        act.origin === "planner" ? "primary_filled" : "default",
      );
    return [...(text ? [markdown(text)] : []), ...(tap ? [tap] : [])];
  });
}

function shownActs(board: Board, task: Task): Act[] {
  const acts = actsOf(board, task.id);
  const own = acts.filter(({ origin, state }) => origin === "planner" && state !== "pending");
  // A refusal that the planner went on to put right is no news.
  const results = own.filter(
    (act) => act.state !== "refused" || !own.some((later) => later.id > act.id && corrects(later, act)),
  );
  const tapped = acts.filter(({ origin, state }) => origin !== "planner" && state === "done");
  const reply = replyIn(board, task.id);
  const hasRevised = reply?.kind === "proposal" && (planOf(board, task.requestId)?.revision ?? 1) > 1;
  if (tapped.length > 0 || hasRevised || own.some(({ state }) => state !== "refused")) return [...results, ...tapped];
  const wait = waitingFor(board, task)?.kind;
  const hasNoModel = reply?.kind === "failure" || wait === "hold" || wait === "budget";
  const isShown = ({ origin }: Act): boolean =>
    (origin === "quote" && !isOpen(task)) || (origin !== "planner" && hasNoModel);
  return [...results, ...acts.filter(isShown)];
}

/** The same command about the same thing. One that asks for less, or for something else, leaves the refusal standing. */
function corrects(later: Act, refused: Act): boolean {
  // A wrong id or time is corrected by another number.
  const wordsOf = ({ command }: Act): string[] =>
    command
      .replace(/ 📎 .*/s, "")
      .replace(/\d+/g, "0")
      .split(/\s+/);
  const [name, ...asked] = wordsOf(refused);
  const [laterName, ...kept] = wordsOf(later);
  const countOf = ({ command }: Act): number => command.split(/\s+(?!📎)/).length;
  const isAlike = asked.length === 0 || asked.some((word) => kept.includes(word));
  return name === laterName && isAlike && countOf(later) >= countOf(refused);
}

/** What the planner offers is also spelt out whole, after the title of the work that it names. */
function offerLine(chatText: ChatText, { origin, command, taskId }: Act): string {
  if (origin !== "planner") return "";
  const { board } = chatText;
  const typed = /\b[TP]\d+\b/i.exec(command)?.[0] ?? "";
  const work = findPlan(board, parsePlanRef(typed) ?? 0) ?? findTask(board, parseTaskRef(typed) ?? 0);
  const isHere = work && getRequest(board, work.requestId).chatId === getTask(board, taskId).chatId;
  const title = isHere ? `${escapeMarkdown(`${typed} ${oneLine(work.title, 40)}`)}\n` : "";
  return title + coloured("grey", chatText.rich("planner.offer", { command: oneLine(command, 300) }));
}

function labelOf(chatText: ChatText, { origin, command }: Act): string {
  const [, name = "", ref = ""] = /^\/(\S+)\s*([TP]\d+)?/.exec(command) ?? [];
  const own = origin === "planner" ? undefined : LABELS.find((one) => one === name);
  const confirm = `button.confirm.${name}`;
  if (own) return chatText.text(`button.meaning.${own}`, { ref });
  return oneLine(
    chatText.locale.has(confirm) ? chatText.text(confirm, { ref }) : chatText.text("button.confirm"),
    LABEL_CHARS,
  );
}

/** For the card of a request that has work: the inputs taken, and what else the planner did with the words that made it. */
export function provenance(chatText: ChatText, requestId: number, view: string): Element[] {
  const { board } = chatText;
  const made = planningTasksOf(board, requestId).findLast(({ id }) => replyIn(board, id)?.kind === "proposal");
  const names = [
    ...new Set(
      attachmentsOfRequest(board, requestId).map(({ name, source }) =>
        source && /^[TP]\d/.test(source) ? `${source} ${name}` : name,
      ),
    ),
  ];
  const shown = names.slice(0, INPUTS_NAMED).map((name) => oneLine(name, 40));
  const inputs = chatText.text("live.inputs", { names: names.length > INPUTS_NAMED ? [...shown, "…"] : shown });
  return [...(names.length > 0 ? [footnote(inputs)] : []), ...(made ? actElements(chatText, made, view) : [])];
}
