import type { Language } from "../../../base/text/locale.ts";
import { findChat } from "../../../board/chats.ts";
import type { BoardEvent, EventKind } from "../../../board/events.ts";
import { requestEvents, requestEventsAfter } from "../../../board/events.ts";
import { getRequest, type Plan } from "../../../board/requests.ts";
import type { Runtime } from "../../../runtime.ts";
import type { Contract } from "../dwp/format.ts";
import { type Say, wordsIn } from "../words.ts";
import { buildContract, type NewContract, taskKey } from "./contract.ts";
import { JournalWriter, journalActor } from "./journal-writer.ts";
import { outlinesBefore } from "./outline.ts";
import { recordFirstContract, recordRevision } from "./revisions.ts";
import type { FolderState } from "./state.ts";
import { actorOf, translate } from "./translate.ts";

const CHANGES_OF_TASKS: readonly EventKind[] = ["created", "edited", "assigned", "linked", "unlinked"];

export function languageOf({ board, locales }: Runtime, plan: Plan): Language {
  const { chatId } = getRequest(board, plan.requestId);
  return locales.get(chatId && findChat(board, chatId)?.language).language;
}

export function startOf({ board }: Runtime, plan: Plan): BoardEvent | undefined {
  return requestEvents(board, plan.requestId, "plan_started")[0];
}

/** The whole record of a started plan, from the board's log alone. */
export function recordFromStart(
  runtime: Runtime,
  plan: Plan,
  name: string,
  start: BoardEvent,
  language: Language,
): JournalWriter {
  const events = requestEventsAfter(runtime.board, plan.requestId, 0);
  const draft = contractAt(runtime, wordsIn(language), plan, name, start, events);
  const state: FolderState = {
    size: 0,
    stamp: 0,
    seq: 0,
    eventId: start.id,
    language,
    contract: draft.contract,
    passes: {},
    closed: [],
    waits: [],
    isSigned: false,
    tail: { offset: 0, digest: "", lines: "", files: {} },
  };
  const journal = new JournalWriter(state, start.createdAt, false);
  recordFirstContract(journal, actorOf(start), draft);
  // DWP allows no work before the approval, so adopted tasks, and a task that an agent split, follow it.
  for (const event of events) if (event.id < start.id) translate(journal, runtime, event);
  recordNews(journal, runtime, plan);
  return journal;
}

export function recordNews(journal: JournalWriter, runtime: Runtime, plan: Plan): void {
  const { state } = journal;
  const events = requestEventsAfter(runtime.board, plan.requestId, state.eventId);
  for (const event of events) {
    journal.time = event.createdAt;
    if (event.taskId !== null && CHANGES_OF_TASKS.includes(event.kind)) {
      const draft = contractAt(runtime, journal.say, plan, state.contract.plan, event, events, state.contract);
      recordRevision(journal, actorOf(event), draft, event.kind, taskKey(event.taskId));
    }
    translate(journal, runtime, event);
    state.eventId = event.id;
  }
}

function contractAt(
  { board }: Runtime,
  say: Say,
  plan: Plan,
  name: string,
  event: BoardEvent,
  events: BoardEvent[],
  parent?: Contract,
): NewContract {
  const later = events.filter(({ id }) => id > event.id);
  const outlines = outlinesBefore(board, plan.requestId, later);
  const authority = journalActor(actorOf(event)).identity;
  const tokenLimit = board.limits.request_tokens;
  return buildContract(say, { name, plan, outlines, authority, time: event.createdAt, tokenLimit, parent });
}
