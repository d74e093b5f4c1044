import { oneLine } from "../../base/text/shorten.ts";
import { WEB_ADMIN } from "../../board/board.ts";
import { taskRef } from "../../board/ids.ts";
import {
  lastVerdictOnRound,
  lastVerdictOnVersion,
  type Round,
  type RoundFile,
  roundHeading,
  seriesOf,
  type Verdict,
  versionsIn,
} from "../../board/review/rounds.ts";
import { approvalsOf, holdersOf, peopleDue, signingOf } from "../../board/review/stages.ts";
import { notesOn, requestsBefore, tasksBehind, tasksSentBack } from "../../board/review/verdicts.ts";
import { getTask, isOpen } from "../../board/tasks/tasks.ts";
import type { ChatText } from "../chat-text.ts";
import { besidePages, readingCopyElements } from "../notices/review-material.ts";
import { chatLink } from "../web-links.ts";
import { changesBetween, changesToOriginals, markupNote } from "./changes.ts";
import { type Card, type Colour, card, type Element, footnote, markdown, rule, textForm } from "./elements.ts";
import { coloured, personTag } from "./escape.ts";
import { fitPlain } from "./markdown.ts";
import { excerpt, fitRoundText, preview, section, stepNames, titleOf } from "./parts.ts";

const OPINION_BYTES = 2500;
const REQUESTS_SHOWN = 4;
const NOTES_SHOWN = 4;
const NOTE_BYTES = 600;
const COLOURS: Record<Round["state"], Colour> = {
  open: "orange",
  approved: "green",
  rejected: "grey",
  reopened: "grey",
  superseded: "grey",
};

/** The card, and the files that must come with it because it cannot show them whole. */
export function reviewCard(
  chatText: ChatText,
  round: Round,
  view: string,
  isPrivate: boolean,
): { card: Card; unshown: RoundFile[] } {
  const heading = roundHeading(chatText.board, round);
  const subtitle = stateOf(chatText, round);
  const whole = preview(chatText, round.files);
  const { unshown } = whole;
  const rest = besidePages(chatText, round, unshown);
  const { elements } = rest.length < round.files.length ? preview(chatText, rest) : whole;
  const isOpen = round.state === "open";
  // The link opens all of the chat's work, which a private reader may not see.
  const link = isPrivate ? undefined : chatLink(chatText.services, round.chatId ?? "", round.openedAt, heading.ref);
  return {
    unshown,
    card: card({ title: titleOf(heading), subtitle, colour: COLOURS[round.state] }, [
      isOpen ? summons(chatText, round) : outcome(chatText, round),
      signing(chatText, round),
      origin(chatText, round),
      markdown(fitRoundText(round).markdown),
      markupNote(chatText, round),
      ...elements,
      ...readingCopyElements(chatText, round, unshown),
      rule(),
      ...changes(chatText, round),
      opinion(chatText, round),
      ...(isOpen ? notes(chatText, round, heading.ref) : []),
      ...(isOpen ? controls(chatText, round, heading.ref, view) : []),
      link !== undefined && markdown(`[${chatText.rich("web.open")}](${link})`),
    ]),
  };
}

/** A card that was sent back says what has become of its work since. */
function stateOf(chatText: ChatText, round: Round): string {
  const { board } = chatText;
  const version = round.number;
  const isSentBack = round.state === "rejected" || round.state === "reopened";
  if (!isSentBack || !lastVerdictOnRound(board, round.id)?.isTweak)
    return chatText.text(`review.state.${round.state}`, { version });
  if (seriesOf(board, round).length > version)
    return chatText.text("review.state.followed", { version, latest: version + 1 });
  const isUnderWay = versionsIn(board, round.id).some(({ taskId }) => isOpen(getTask(board, taskId)));
  return chatText.text(isUnderWay ? "review.state.tweaked" : "review.state.dropped", { version });
}

function summons(chatText: ChatText, round: Round): Element {
  const people = peopleDue(chatText.board, round);
  return markdown(
    chatText.calling(people.length > 0 ? "review.summons" : "review.summons_anyone", { people, version: round.number }),
  );
}

/** With several stages: who has signed, and who is next. */
function signing(chatText: ChatText, round: Round): Element | false {
  const isOpen = round.state === "open";
  const { signatures, due, later } = signingOf(chatText.board, round);
  const signed = isOpen ? signatures : round.state === "approved" ? approvalsOf(chatText.board, round.id) : [];
  const steps = [
    ...signed.map(
      ({ author, isOverrule }) => `✅ ${chatText.who(author)}${isOverrule ? chatText.rich("review.overruled") : ""}`,
    ),
    ...(isOpen ? [due, ...later] : []).map(
      (seats, at) => `${at === 0 ? "👉" : "○"} ${holdersOf(seats).map(personTag).join(" / ")}`,
    ),
  ];
  return steps.length > 1 && markdown(steps.join(coloured("grey", " › ")));
}

/** Said when this version is not the crew's latest work: it is a person's own, or an earlier one brought back. */
function origin(chatText: ChatText, round: Round): Element | false {
  const idsOf = ({ id }: Round): string =>
    versionsIn(chatText.board, id)
      .map((version) => version.id)
      .join();
  const twin = seriesOf(chatText.board, round).find(
    (other) => other.number < round.number && idsOf(other) === idsOf(round),
  );
  const people = versionsIn(chatText.board, round.id).flatMap(({ isVerbatim, author }) => (isVerbatim ? author : []));
  const lines = [
    twin && chatText.rich("review.restored", { version: twin.number }),
    people.length > 0 && chatText.rich("review.own_version", { people }),
  ].filter(Boolean);
  return lines.length > 0 && markdown(lines.join("\n"));
}

function outcome(chatText: ChatText, round: Round): Element {
  const verdict = lastVerdictOnRound(chatText.board, round.id, round.state === "approved" ? "approve" : undefined);
  if (!verdict || (verdict.decision === "approve" && round.state !== "approved")) {
    return markdown(chatText.rich("review.withdrawn"));
  }
  const by = verdict.authorKind === "person" ? chatText.who(verdict.author) : chatText.rich("host");
  const what = chatText.rich(`review.${verdict.isTweak ? "tweak" : verdict.decision}`, {
    reason: oneLine(verdict.reason, 200),
  });
  const line = `${by} ${what}${verdict.isOverrule ? chatText.rich("review.overruled") : ""}`;
  return markdown([line, ...(verdict.decision === "reject" ? sentBack(chatText, round, verdict) : [])].join("\n"));
}

/** Where the work has several steps, which of them this verdict sent back. */
function sentBack(chatText: ChatText, round: Round, verdict: Verdict): string[] {
  const named = tasksBehind(chatText.board, round).length > 1 ? tasksSentBack(chatText.board, round, verdict) : [];
  return named.length > 0 ? [chatText.rich("review.sent_back", { tasks: stepNames(chatText, named) })] : [];
}

function changes(chatText: ChatText, round: Round): Element[] {
  const before = seriesOf(chatText.board, round)[round.number - 2];
  if (!before) {
    const edits = changesToOriginals(chatText, round);
    return edits ? [section(chatText.text("review.edits"), edits)] : [];
  }
  const reason = requestsBefore(chatText.board, round)
    .map(({ body }) => oneLine(body, 150))
    .slice(-REQUESTS_SHOWN);
  const asked = reason.length > 0 ? chatText.rich("review.asked_for", { reason }) : "";
  const lines = [asked && coloured("grey", asked), changesBetween(chatText, before, round)].filter(Boolean);
  return [section(chatText.text("review.changes", { version: before.number }), lines.join("\n"))];
}

function opinion(chatText: ChatText, round: Round): Element {
  const verdicts = versionsIn(chatText.board, round.id).flatMap(
    ({ id }) => lastVerdictOnVersion(chatText.board, id) ?? [],
  );
  const label = verdicts.every(({ decision }) => decision === "approve") ? "review.opinion" : "review.objection";
  const text = [...new Set(verdicts.map(({ reason }) => reason))].join("\n\n");
  return section(chatText.text(label, { role: chatText.role("reviewer") }), excerpt(text, OPINION_BYTES));
}

/** What people have said since the work was handed in, so that nobody signs without it or assumes that it was acted on. */
function notes(chatText: ChatText, round: Round, ref: string): Element[] {
  const all = notesOn(chatText.board, round);
  const lines = all.slice(-NOTES_SHOWN).map((note) => {
    const text = fitPlain(note.body, { bytes: NOTE_BYTES, tables: 0 }).markdown;
    const isNamed = note.authorKind === "person" || note.author === WEB_ADMIN.id;
    return `${isNamed ? chatText.who(note.author) : chatText.rich("host")}${chatText.rich("review.note_colon")}${text}`;
  });
  const earlier = all.length - lines.length;
  if (earlier > 0) lines.unshift(coloured("grey", chatText.rich("review.earlier_notes", { count: earlier, ref })));
  return lines.length > 0 ? [section(chatText.text("review.late_notes"), lines.join("\n"))] : [];
}

function controls(chatText: ChatText, round: Round, ref: string, view: string): Element[] {
  return [
    // Only a button inside the form sends what was typed.
    textForm(
      chatText.text("review.reason_placeholder"),
      [chatText.text("button.approve"), { action: "approve", view }, "primary_filled"],
      [chatText.text("button.tweak"), { action: "tweak", view }],
      [chatText.text("button.reject"), { action: "reject", view }, "danger"],
    ),
    ...partsHint(chatText, round),
    footnote(chatText.text(chatText.hearsBareReplies ? "review.hint_bare" : "review.hint_at", { ref })),
  ];
}

function partsHint(chatText: ChatText, round: Round): Element[] {
  const parts = tasksBehind(chatText.board, round).filter(({ assignee }) => assignee !== "reviewer");
  const tasks = parts.slice(0, 8).map(({ id, title }) => `${taskRef(id)} ${oneLine(title, 12)}`);
  return parts.length > 1
    ? [footnote(chatText.text("review.hint_parts", { tasks, task: taskRef(parts[0]?.id ?? 0) }))]
    : [];
}
