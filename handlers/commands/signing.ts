import { Refusal } from "../../src/base/refusal.ts";
import { formatTime } from "../../src/base/time.ts";
import { taskRef } from "../../src/board/ids.ts";
import { listTasks } from "../../src/board/reports/listing.ts";
import { headingOf } from "../../src/board/requests.ts";
import { delegateReview } from "../../src/board/review/delegate.ts";
import { getRound, type Round, roundHeading, roundsOf } from "../../src/board/review/rounds.ts";
import { peopleDue, roundsAwaiting } from "../../src/board/review/stages.ts";
import { button, card, type Element, footnote, markdown } from "../../src/chat/cards/elements.ts";
import { coloured, escapeMarkdown } from "../../src/chat/cards/escape.ts";
import { titleOf } from "../../src/chat/cards/parts.ts";
import type { ChatContext, MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeMentions } from "../../src/chat/language/mentions.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import type { Click, Toast } from "../../src/chat/message.ts";
import { postPrivately, privateCardOf } from "../../src/chat/notices/reviews.ts";
import { retireView } from "../../src/chat/outbound/outbox.ts";
import { roundsMeant, roundsShownPrivately } from "../../src/chat/situation/round-lookup.ts";
import { subjectInContext, subjectNamed } from "../../src/chat/situation/subjects.ts";
import { dueText } from "../../src/plans/due-dates.ts";

export const delegateCommand: Command = {
  name: "delegate",
  aliases: ["转审"],
  guide: "ID @NAME: hands the speaker's review to someone else",
  inWords: "offer",
  withoutSlash: "reply",
  isOpenToGuests: true,
  // `转审给@周梅` has no space to mark it as a command.
  phrase: (text) => /^转审给?\s*(@_user_\d.*)$/s.exec(text)?.[1],
  run: delegate,
};

export const mineCommand: Command = {
  name: "mine",
  aliases: ["待我审", "待我审核", "待我审批"],
  guide: ": lists what waits for the speaker: reviews, and tasks assigned to them",
  inWords: "run",
  isOpenToGuests: true,
  run: listMine,
};

const LISTED = 15;

function delegate(ctx: MessageContext, args: string): void {
  const { board, actor } = ctx;
  const { ids, rest } = takeMentions(args, ctx.message.mentions);
  const [to] = ids;
  if (!to || ids.length > 1 || ctx.message.mentions.some(({ id, isBot }) => id === to && isBot))
    throw new Refusal("delegate_usage");
  const { ref } = takeRef(rest.replace(/^给/, ""));
  const isGuest = roundsShownPrivately(ctx).length > 0;
  const subject = isGuest ? undefined : ref ? subjectNamed(ctx, ref) : subjectInContext(ctx);
  const [{ requestId }, another] = subject ? [subject] : roundsMeant(ctx, "reject", ref);
  if (another) throw new Refusal("delegate_usage");
  delegateReview(board, actor, requestId, to);
  const isCalled = roundsOf(board, requestId).some(
    (round) => round.state === "open" && peopleDue(board, round).includes(to),
  );
  // Otherwise the message that calls them says it.
  if (!isCalled || isGuest) ctx.answer("review.handed_on", { ref: headingOf(board, requestId).ref, people: [to] });
}

function listMine(ctx: MessageContext): void {
  const rounds = roundsAwaiting(ctx.board, ctx.actor.id, ctx.chat.isDirect ? null : ctx.chat.id, LISTED + 1);
  const chatId = ctx.chat.isDirect ? undefined : ctx.chat.id;
  const tasks = listTasks(ctx.board, {
    chatId,
    status: "ready",
    assignee: `@${ctx.actor.id}`,
    sort: "due",
    limit: LISTED,
  });
  const assigned = tasks.map((task) => {
    const due = dueText(ctx.board, task, ctx.services.config.timezone, ctx.chatText.locale);
    return [titleOf({ ref: taskRef(task.id), title: task.title }), due].filter(Boolean).join(" · ");
  });
  const own = tasks.length > 0 ? ctx.chatText.text("mine.assigned", { tasks: assigned.join("\n") }) : "";
  if (rounds.length > 0) showRounds(ctx, rounds, own);
  else if (own) ctx.answer("mine.assigned", { tasks: assigned.join("\n") });
  else ctx.answer("mine.none");
}

function showRounds(ctx: MessageContext, rounds: Round[], assigned: string): void {
  const { board, chat, chatText } = ctx;
  const view = `mine:${ctx.message.id}`;
  const entry = (round: Round): Element[] => {
    const heading = roundHeading(board, round);
    const time = formatTime(round.openedAt, ctx.services.config.timezone).slice(5);
    const line = `**${escapeMarkdown(titleOf(heading))}**\n${coloured("grey", chatText.rich("mine.since", { version: round.number, time }))}`;
    const fetch = button(chatText.text("button.send_card", { ref: heading.ref }), {
      action: "send_card",
      view,
      round: round.id,
    });
    return chat.isDirect ? [markdown(line), fetch] : [markdown(line)];
  };
  const [first] = rounds as [Round];
  const shown = card({ title: chatText.text("mine.title"), colour: "orange" }, [
    ...rounds.slice(0, LISTED).flatMap(entry),
    rounds.length > LISTED && footnote(chatText.text("mine.more", { count: LISTED })),
    assigned !== "" && markdown(escapeMarkdown(assigned)),
    footnote(chatText.text(chat.isDirect ? "mine.hint_direct" : "mine.hint", { ref: roundHeading(board, first).ref })),
  ]);
  ctx.show(shown, { purpose: "mine", view });
}

/** Brings a card into the direct chat, where it can be read and answered. */
export function sendCard({ board, actor, chatText, services }: ChatContext, click: Click): Toast {
  const round = getRound(board, Number(click.value.round));
  if (round?.state !== "open" || !peopleDue(board, round).includes(actor.id)) throw new Refusal("question_settled");
  const earlier = privateCardOf(services, round, actor.id);
  // A private card that was never sent, because its reader is in the group, makes way for this one.
  if (earlier?.view && (earlier.state === "void" || earlier.state === "failed")) retireView(board, earlier.view);
  else if (earlier) return { type: "info", content: chatText.text("toast.card_above") };
  postPrivately(services, round, actor.id);
  return { type: "success", content: chatText.text("toast.card_sent") };
}
