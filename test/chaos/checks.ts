import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ChatMessage } from "../../src/playground/index.ts";
import { openStore } from "../../src/store/open.ts";
import { checkPlanFolder } from "../plans/folder/schemas.ts";
import { type Ledger, PLANNER_GAVE_UP, type Request } from "./ledger.ts";

const versionOf = ({ text }: ChatMessage, pattern: RegExp) => Number(pattern.exec(text)?.[1] ?? 0);
const reviewed = (card: ChatMessage) => versionOf(card, /第 (\d+) 版 · /);
const delivered = (card: ChatMessage) => versionOf(card, /交付 · 第 (\d+) 版/);
const contentOf = ({ file, text }: ChatMessage) => file?.bytes.toString() ?? text;
const repeatsIn = <Value>(values: Value[]) => values.filter((value, at) => values.indexOf(value) !== at);

/** Holds what Feishu shows against what the people and the model did. Returns each broken promise. */
export function checkChats(ledger: Ledger, messages: ChatMessage[]) {
  const fromBot = messages.filter((message) => message.fromBot);
  const answers = fromBot.filter(({ type }) => type === "text");
  const answered = new Set(fromBot.map(({ parentId }) => parentId));
  const about = new Map<Request | undefined, ChatMessage[]>();
  for (const message of fromBot.filter(({ type, text }) => type !== "text" && !text.includes(PLANNER_GAVE_UP))) {
    const request = ledger.requestIn(contentOf(message));
    about.set(request, [...(about.get(request) ?? []), message]);
  }
  const asked = new Set(messages.flatMap(({ id, fromBot }) => (fromBot ? [] : id)));
  const twice = repeatsIn(
    answers.flatMap(({ parentId = "", text }) => (asked.has(parentId) ? `${parentId} ${text}` : [])),
  );
  return [
    ...twice.map((answer) => `twice: the answer to ${answer}`),
    ...[...ledger.requests.values()].flatMap((request) =>
      [...checkRequest(request, about.get(request) ?? [], answered)].map(
        (problem) => `${problem} (${request.name}, ${request.kind})`,
      ),
    ),
  ];
}

function* checkRequest(request: Request, shown: ChatMessage[], answered: Set<string | undefined>) {
  if (shown.length === 0) return yield "lost: the command was never answered";
  if (shown.some(({ chatId }) => chatId !== request.chat.id)) yield "leaked: it shows in another chat";
  const lives = shown.filter(({ text }) => /补充要求：|查看记录：|计划草稿/.test(text));
  if (lives.length > 1) yield `twice: ${lives.length} live cards`;
  const [reviews, deliveries] = [shown.filter(reviewed), shown.filter(delivered)];
  for (const version of repeatsIn(reviews.map(reviewed))) yield `twice: the review card of version ${version}`;
  if (deliveries.length > 1) yield `twice: ${deliveries.length} deliveries`;
  const [delivery] = deliveries;
  if (!delivery) return yield `stranded: its card says ${JSON.stringify(lives[0]?.text)}`;
  if (!lives[0]?.text.includes("已交付")) yield "stale: its live card does not say that it was delivered";
  if (shown.some(({ buttons }) => buttons.length > 0)) yield "stale: a card still has buttons";

  const version = delivered(delivery);
  const given = request.verdicts.filter((verdict) => verdict.version === version);
  for (const signer of request.signers) {
    if (!given.some(({ decision, by, at }) => decision === "approve" && by === signer && at <= delivery.createTime))
      yield `unapproved: ${signer.name} had not signed version ${version}`;
  }
  const files = shown.flatMap(({ file }) => (file ? [[file.name, file.bytes.toString()] as const] : []));
  const card = reviews.find((review) => reviewed(review) === version)?.text ?? "";
  const previewed = [...card.matchAll(/📄 (\S+)\s+(稿 .*)/g)].map(([, name, text]) => [name, `${text}\n`]);
  if (files.length === 0 || !isDeepStrictEqual(files.toSorted(), previewed.toSorted()))
    yield `unapproved: people saw ${JSON.stringify(previewed)} and got ${JSON.stringify(files)}`;
  for (const [name, text] of files) if (!request.passed.has(text)) yield `unapproved: no agent reviewed this ${name}`;

  for (const verdict of request.verdicts) {
    const { decision, wish, isConfirmed, messageId } = verdict;
    // The bot answers a verdict in words only to refuse it, so an unanswered one must count. A tweak always counts.
    const stands = isConfirmed || decision === "tweak" || (messageId && !answered.has(messageId));
    if (wish && stands && !files.some(([, text]) => text.includes(wish)))
      yield `lost: the ${decision} ${wish} is not in the delivery`;
    if (wish && (request.briefed.get(wish) ?? 0) > verdict.times)
      yield `twice: the ${decision} ${wish} took effect again`;
    const isLastWord = decision === "approve" && verdict.by === request.signers.at(-1);
    if (isLastWord && stands && verdict.version !== version)
      yield `lost: version ${verdict.version} was approved, and version ${version} delivered`;
  }
}

/** What the stopped bot left in its home. */
export function checkHome(ledger: Ledger, home: string, schemas: string | undefined) {
  const problems: string[] = [];
  const plans = join(home, "workspace/.dwp/plans");
  const folders = existsSync(plans) ? readdirSync(plans).filter((name) => name !== ".next-plan-id") : [];
  const expected = [...ledger.requests.values()].filter(({ kind }) => kind !== "write").length;
  if (folders.length !== expected) problems.push(`folders: ${folders.length} for ${expected} plans`);
  for (const name of folders) {
    try {
      checkPlanFolder(join(plans, name), schemas);
      ledger.count("plan folders valid");
    } catch (error) {
      problems.push(`folders: ${name}: ${error}`);
    }
  }
  const store = openStore(join(home, "larkcrew.db"));
  const open = store.values(
    "SELECT 'T' || id || ' ' || title || ' is ' || status FROM tasks WHERE id > 0 AND status <> 'done'",
  );
  const setAside = store.values("SELECT error FROM inbox WHERE state = 'failed'");
  const integrity = store.value("PRAGMA integrity_check");
  store.close();
  return [
    ...problems,
    ...open.map((task) => `stranded: ${task}`),
    ...setAside.map((error) => `lost: a handler failed with ${error}`),
    ...(integrity === "ok" ? [] : [`damaged: ${integrity}`]),
  ];
}
