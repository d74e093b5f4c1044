import { oneLine } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import {
  lastVerdictOnRound,
  lastVerdictOnVersion,
  type Round,
  roundHeading,
  seriesOf,
  versionsIn,
} from "../../board/review/rounds.ts";
import { approvalsOf, holdersOf, peopleDue, signingOf } from "../../board/review/stages.ts";
import { requestsBefore, tasksBehind } from "../../board/review/verdicts.ts";
import { commentsOf, sinceHandoff } from "../../board/tasks/comments.ts";
import type { StoredFile } from "../../store/files.ts";
import type { ChatText } from "../chat-text.ts";
import { readingCopyElements } from "../notices/review-material.ts";
import { chatLink } from "../web-links.ts";
import { changesBetween } from "./changes.ts";
import { button, type Card, type Colour, card, type Element, footnote, markdown, rule, textForm } from "./elements.ts";
import { coloured, personTag } from "./escape.ts";
import { excerpt, fitRoundText, preview, section, titleOf } from "./parts.ts";

const OPINION_BYTES = 2500;
const REQUESTS_SHOWN = 4;
const NOTES_BYTES = 800;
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
): { card: Card; unshown: StoredFile[] } {
  const heading = roundHeading(chatText.board, round);
  const isTweaked = round.state !== "superseded" && lastVerdictOnRound(chatText.board, round.id)?.isTweak;
  const subtitle = chatText.text(`review.state.${isTweaked ? "tweaked" : round.state}`, { version: round.number });
  const { elements, unshown } = preview(chatText, round.files);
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
      ...elements,
      ...readingCopyElements(chatText, round, unshown),
      rule(),
      ...changes(chatText, round),
      opinion(chatText, round),
      isOpen && lateNotes(chatText, round),
      ...(isOpen ? controls(chatText, round, heading.ref, view) : []),
      link !== undefined && markdown(`[${chatText.rich("web.open")}](${link})`),
    ]),
  };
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
  const verdict = lastVerdictOnRound(chatText.board, round.id);
  if (!verdict || (verdict.decision === "approve" && round.state !== "approved")) {
    return markdown(chatText.rich("review.withdrawn"));
  }
  const by = verdict.authorKind === "person" ? chatText.who(verdict.author) : chatText.rich("host");
  const what = chatText.rich(`review.${verdict.isTweak ? "tweak" : verdict.decision}`, {
    reason: oneLine(verdict.reason, 200),
  });
  return markdown(`${by} ${what}${verdict.isOverrule ? chatText.rich("review.overruled") : ""}`);
}

function changes(chatText: ChatText, round: Round): Element[] {
  const before = seriesOf(chatText.board, round)[round.number - 2];
  if (!before) return [];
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

/** Notes that came too late for the author, so that whoever wrote one does not assume that it was acted on. */
function lateNotes(chatText: ChatText, round: Round): Element | false {
  const notes = versionsIn(chatText.board, round.id)
    .flatMap(({ taskId }) => sinceHandoff(commentsOf(chatText.board, taskId)))
    .filter(
      ({ kind, authorKind, createdAt }) => kind === "note" && authorKind !== "agent" && createdAt <= round.openedAt,
    );
  const text = [...new Set(notes.map(({ body }) => body))].join("\n\n");
  return text !== "" && section(chatText.text("review.late_notes"), excerpt(text, NOTES_BYTES));
}

function controls(chatText: ChatText, round: Round, ref: string, view: string): Element[] {
  return [
    button(chatText.text("button.approve"), { action: "approve", view }, "primary_filled"),
    textForm(
      chatText.text("review.reason_placeholder"),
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
