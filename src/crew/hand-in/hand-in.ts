import type { ModelMessage } from "ai";
import { freeName, safeName } from "../../base/file-names.ts";
import { oneLine, shorten } from "../../base/text/shorten.ts";
import { type Board, REVIEWER } from "../../board/board.ts";
import { CHAT_ROLES, seatOf } from "../../board/chat-definitions.ts";
import { getChat } from "../../board/chats.ts";
import {
  deliverables,
  getVersion,
  type Mended,
  type Version,
  verbatimInReview,
  versionsOf,
  type Work,
} from "../../board/review/versions.ts";
import { getRun } from "../../board/runs/runs.ts";
import { stepsOf } from "../../board/runs/steps.ts";
import { parentsOf } from "../../board/tasks/graph.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { toolsCalled } from "../../models/conversation.ts";
import type { StoredFile } from "../../store/files.ts";
import type { HandInContext } from "../tools/tool.ts";
import { carriersOf, carries } from "../workspace/carrying.ts";
import type { LaidFile } from "../workspace/layout.ts";
import { compareDocuments } from "./comparisons.ts";
import { reviewersEdits } from "./edits.ts";
import { checkRendersCurrent, hasSourcesAmong, workingSources } from "./renders.ts";
import { unreadSources } from "./sources.ts";
import { verify } from "./verify.ts";

// Turns a run's folder into the work that it hands to the board.

const SUMMARY_CHARS = 120;
/** A reply longer than this may be the work itself, not a remark about it. */
export const REMARK_CHARS = 200;
const CARRIED_CHARS = 600;
const UNREAD_LISTED = 10;

export async function authorsWork(
  handIn: HandInContext,
  summary: string,
  artifacts?: string[] | null,
  metadata?: Record<string, unknown> | null,
): Promise<Work> {
  const { board, run, task, workspace } = handIn;
  const { staged } = getRun(board, run.id);
  const listed = [...(staged?.files ?? []), ...(artifacts ?? [])];
  const chosen = listed.map((name) => workspace.nameOf(workspace.existingFile(name)));
  await verify(handIn);
  const written = await workspace.collect(chosen, handIn.signal);
  const carried = task.options.site ? [] : carriedOn(handIn, written, chosen.length === 0);
  const named = chosen.length > 0 ? [...new Set([...chosen, ...carried])] : [];
  let files = carried.length > 0 ? await workspace.collect([...chosen, ...carried], handIn.signal) : written;
  // A step that found nothing to change passes on what it was given.
  if (files.length === 0 && !task.options.site) {
    files = await workspace.collect(
      workspace.laid.filter(({ versionId }) => versionId).map(({ name }) => name),
      handIn.signal,
    );
  }
  checkRendersCurrent(board, withInputs(handIn, files));
  await compareDocuments(handIn, files);
  const withCaveats = (text: string): string => [...carriedWords(handIn), text, ...caveats(handIn)].join("\n\n");
  const message = staged ? withCaveats(staged.text) : null;
  return {
    files,
    artifacts: artifactsOf(handIn, files, named),
    summary: withCaveats(summary),
    message,
    metadata: metadata ?? null,
  };
}

/** Parents' files that go on although untouched: the rest of a parent's work of which this task revised a part. */
function carriedOn(handIn: HandInContext, written: StoredFile[], mayRevise: boolean): string[] {
  const { board, task, workspace } = handIn;
  if (carries(task)) return carriedWhole(handIn);
  const inherited = workspace.laid.filter(({ versionId, isWork, name }) => versionId && !isWork && workspace.has(name));
  const changed = namesOf(mayRevise ? written : []);
  const revised = new Set(inherited.filter(({ name }) => changed.has(name)).map(({ versionId }) => versionId));
  const isKeptOut = keptOutOfDelivery(board);
  return inherited.filter((file) => revised.has(file.versionId) && !isKeptOut(file)).map(({ name }) => name);
}

function namesOf(files: readonly StoredFile[]): Set<string> {
  return new Set(files.map(({ name }) => name));
}

/** Tells whether the version that a laid file came from kept it out of the delivery. Each version is read once. */
function keptOutOfDelivery(board: Board): (file: LaidFile) => boolean {
  const delivered = new Map<number, Set<string> | null>();
  return ({ versionId, original }) => {
    if (!versionId) return false;
    if (!delivered.has(versionId)) {
      const { artifacts } = getVersion(board, versionId);
      delivered.set(versionId, artifacts && new Set(artifacts));
    }
    return delivered.get(versionId)?.has(original) === false;
  };
}

/** A step that carries its parents' work cannot drop it from the delivery by naming only its own files. */
function carriedWhole({ board, run, workspace }: HandInContext): string[] {
  const theirs = run.inputs.parents.flatMap((id) => deliverables(getVersion(board, id)));
  const [names, hashes] = [namesOf(theirs), new Set(theirs.map(({ hash }) => hash))];
  return workspace.laid
    .filter((file) => file.isWork && (names.has(file.original) || hashes.has(file.hash)) && workspace.has(file.name))
    .map(({ name }) => name);
}

/** What the authors of carried work said of it, such as a gap that they left, goes to the reader too, and once. */
function carriedWords({ board, run, task }: HandInContext): string[] {
  const versions = carries(task) ? run.inputs.parents.map((id) => getVersion(board, id)) : [];
  return versions
    .filter(({ taskId }) => carriersOf(board, taskId)[0]?.id === task.id)
    .map(({ message, summary }) => shorten(message ?? summary, CARRIED_CHARS));
}

/** What a reader must know about research, whether or not its author thought to say it. */
function caveats({ board, config, locales, roles, task, run, actor }: HandInContext): string[] {
  const locale = locales.get(task.chatId && getChat(board, task.chatId).language);
  // Every role of a chat's own has the tool, whatever its work, so only its use shows that the work was research.
  const isResearch = (): boolean | undefined =>
    seatOf(board, task.chatId, actor.id) === CHAT_ROLES
      ? toolsCalled(stepsOf<ModelMessage>(board, run.id).flatMap(({ messages }) => messages)).includes("web_search")
      : roles.find(actor.id)?.tools.includes("web_search");
  const lacksSearch = actor.kind === "agent" && config.search.provider === "" && isResearch();
  const unread = unreadSources(board, task.id)
    .slice(0, UNREAD_LISTED)
    .map(({ url, state }) => `- ${url} (${locale.text(`source.${state}`)})`);
  return [
    ...(lacksSearch ? [locale.text("source.no_search")] : []),
    ...(unread.length > 0 ? [[locale.text("source.unread"), ...unread].join("\n")] : []),
  ];
}

/** Editing a source that a parent made also outdates the parent's picture or deck. */
function withInputs({ board, workspace }: HandInContext, files: StoredFile[]): StoredFile[] {
  const names = namesOf(files);
  const inputs = workspace.laid.filter(
    ({ name, note }) => note === undefined && !names.has(name) && workspace.has(name),
  );
  // Last week's report comes without its sources, or with them renamed. New files of their names do not outdate it.
  return [...files, ...inputs.filter((file) => !file.attachmentId || hasSourcesAmong(board, file, workspace.laid))];
}

/** The work under review, as the reviewer leaves it. What is to be approved must still pass its checks. */
export async function mendedWork(
  handIn: HandInContext,
  opinion: string,
  decision: "approve" | "reject",
): Promise<Mended> {
  const { board, run, task, workspace } = handIn;
  const verbatim = verbatimInReview(board, task);
  if (verbatim) {
    await compareDocuments(handIn, verbatim.files);
    return verbatim;
  }
  const { staged } = getRun(board, run.id);
  const reviewed = (task.assignee === REVIEWER ? run.inputs.parents : [run.inputs.own ?? 0]).map((id) =>
    getVersion(board, id),
  );
  const joined = (text: (version: Version) => string): string =>
    shorten(reviewed.map(text).join("\n\n"), board.limits.body_chars);
  const files = await workspace.collect(staged?.files ?? [], handIn.signal);
  const edits = await reviewersEdits(handIn, files);
  if (edits && decision === "approve") {
    checkRendersCurrent(board, files);
    await verify(handIn);
  }
  await compareDocuments(handIn, files);
  const hasMessage = reviewed.some(({ message }) => message !== null);
  const metadata = reviewed.flatMap((version) => version.metadata ?? []);
  return {
    files,
    artifacts: artifactsOf(handIn, files, staged?.files ?? []),
    summary: joined(({ summary }) => summary) || opinion,
    message: staged?.text ?? (hasMessage ? joined(({ message, summary }) => message ?? summary) : null),
    metadata: metadata.length > 0 ? Object.assign({}, ...metadata) : null,
    edits,
  };
}

/** With none named, files that an earlier version kept out of the delivery stay out. A worktree's patch always goes. */
function artifactsOf({ board, task, workspace }: HandInContext, files: StoredFile[], named: string[]): string[] | null {
  if (task.options.site?.kind === "worktree") return null;
  if (named.length > 0) return named;
  const keptOut = namesOf(workspace.laid.filter(keptOutOfDelivery(board)));
  // An earlier version has already said what becomes of the files that it had.
  const earlier = namesOf(workspace.laid.filter(({ isWork }) => isWork));
  for (const name of workingSources(board, files)) if (!earlier.has(name)) keptOut.add(name);
  const names = files.map(({ name }) => name).filter((name) => !keptOut.has(name));
  return names.length === files.length ? null : names;
}

/**
 * An author answered in prose instead of calling a tool. If it wrote nothing, the prose is the piece,
 * unless it is only talk: then there is no work.
 */
export async function proseAsWork(handIn: HandInContext, prose: string): Promise<Work | undefined> {
  const { task, workspace } = handIn;
  const collected = await workspace.collect([], handIn.signal);
  const laid = new Set(workspace.laid.map(({ hash }) => hash));
  if (!collected.every(({ hash }) => laid.has(hash))) return authorsWork(handIn, prose);
  // Prose never takes the place of what the task only carries.
  const carried = new Set(carries(task) ? carriedWhole(handIn) : []);
  const files = collected.filter(({ name }) => !carried.has(name));
  const lastSize = files.reduce((sum, { size }) => sum + size, 0);
  if (!answersByPrinting(handIn) && isOnlyTalk(handIn, prose, lastSize)) return undefined;
  // A step after a review that finds nothing to change says so, and its words do not replace the piece.
  const isAfterReview = parentsOf(handIn.board, task.id).some(({ assignee }) => assignee === REVIEWER);
  const inheritedSize = workspace.laid.reduce((sum, { versionId, size }) => sum + (versionId ? size : 0), 0);
  if (task.options.site || (isAfterReview && files.length === 0 && Buffer.byteLength(prose) < inheritedSize * 0.8))
    return authorsWork(handIn, prose);
  const [only, another] = files;
  const isInput = (name: string): boolean =>
    workspace.laid.some((file) => file.name === name && !file.isWork) || carried.has(name);
  workspace.write(
    only?.name.endsWith(".md") && !another ? only.name : freeName(pieceName(task), isInput),
    Buffer.from(prose),
  );
  return authorsWork(handIn, summaryOf(prose));
}

function summaryOf(prose: string): string {
  return oneLine(prose.replace(/^#+\s*/gm, ""), SUMMARY_CHARS);
}

/** Whether the prose is far shorter than the last version, a question, or a remark on staged or carried work. */
function isOnlyTalk({ board, run, task }: HandInContext, prose: string, lastSize: number): boolean {
  const isShort = prose.length <= REMARK_CHARS;
  return (
    Buffer.byteLength(prose) < lastSize * 0.8 ||
    ((lastSize > 0 || isShort) && /[?？]$/.test(prose)) ||
    (isShort && (carries(task) || getRun(board, run.id).staged !== null))
  );
}

/** Whether the author is a program that printed its last version. Its next output is the next version, however short. */
function answersByPrinting({ board, roles, task, actor }: HandInContext): boolean {
  if (roles.find(actor.id)?.runner !== "command") return false;
  const last = versionsOf(board, task.id).findLast(({ author }) => author === actor.id);
  const piece = last?.files.find(({ name }) => name === pieceName(task));
  return piece !== undefined && last?.summary.startsWith(summaryOf(board.files.read(piece).toString())) === true;
}

/** What a person sent in a chat. Words that come without a file become one, so that they can be reviewed and handed on. */
export function personsWork(board: Board, task: Task, text: string, sent: StoredFile[]): Work {
  const files: StoredFile[] = [];
  for (const file of sent)
    files.push({ ...file, name: freeName(safeName(file.name), (taken) => files.some(({ name }) => name === taken)) });
  if (files.length === 0) files.push(board.files.put(pieceName(task), Buffer.from(text)));
  const summary = sent.length > 0 ? text || files.map(({ name }) => name).join(", ") : shorten(text, 2000);
  return { files, artifacts: null, summary, message: null, metadata: null };
}

export function pieceName(task: Task): string {
  return safeName(`${oneLine(task.title, 40)}.md`);
}
