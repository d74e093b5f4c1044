import { setTimeout as sleep } from "node:timers/promises";
import type { Locale } from "../base/text/locale.ts";
import { oneLine } from "../base/text/shorten.ts";
import { standingComments } from "../board/review/withdrawn.ts";
import type { Model } from "../models/model.ts";
import { sampleFiles } from "./rehearsal-files.ts";
import type { Move } from "./rehearsal-planner.ts";
import { rehearsePlanner } from "./rehearsal-planner.ts";
import { isSupplied } from "./tools/documents/in-place.ts";
import type { ToolContext } from "./tools/tool.ts";

/** Slow enough that a newcomer sees the card move. */
const STEP_MS = 700;

/** Stands in for a model in the playground. It uses the real tools, and all that it writes says what it is. */
export function rehearsalModel(context: ToolContext, locale: Locale): Model {
  const moves = (context.task.kind === "planner" ? rehearsePlanner : context.run.isReview ? review : write)(
    context,
    locale,
  );
  let step = 0;
  return async ({ signal }) => {
    await sleep(STEP_MS, undefined, { signal });
    const move = moves[step++];
    if (!move) return { messages: [], isTruncated: false };
    if ("text" in move) return { messages: [{ role: "assistant", content: move.text }], isTruncated: false };
    const call = { type: "tool-call", toolCallId: `step-${step}`, toolName: move.name, input: move.input } as const;
    return { messages: [{ role: "assistant", content: [call] }], isTruncated: false };
  };
}

function write(context: ToolContext, locale: Locale): Move[] {
  const { board, task, roles, run, workspace } = context;
  const requests = standingComments(board, task).filter(({ kind }) => kind === "rejection" || kind === "tweak");
  const inputs = workspace.laid.filter(({ isWork }) => !isWork).map(({ name }) => name);
  const params = { title: oneLine(task.title, 40), role: roles.displayName(run.role ?? "", locale.language) };
  const draft = locale.text("rehearsal.draft", { ...params, slip: locale.text("rehearsal.slip") });
  const role = run.role ?? "";
  const notes = [
    ...(inputs.length > 0 ? [locale.text("rehearsal.inputs", { names: inputs })] : []),
    ...requests.map(({ body }) => locale.text("rehearsal.revision", { reason: oneLine(body, 200) })),
  ];
  const movesFor = (title: string): Move[] =>
    sampleFiles(role, roles.find(role)?.tools ?? [], { title, draft, notes }, locale.language);
  // A person's own version may have the sample's name, and is never written over.
  const isTaken = movesFor(params.title).some(
    (move) => "input" in move && isSupplied(context, String((move.input as { path?: string }).path)),
  );
  return [
    ...movesFor(isTaken ? `${params.title} 2` : params.title),
    {
      name: "kanban_complete",
      input: { summary: locale.text(requests.length > 0 ? "rehearsal.revised" : "rehearsal.summary", params) },
    },
  ];
}

function review({ board, workspace }: ToolContext, locale: Locale): Move[] {
  const slip = locale.text("rehearsal.slip");
  const flawed = workspace.laid.filter((file) => file.isWork && board.files.read(file).includes(slip));
  const mended = locale.text("rehearsal.mended");
  const comment =
    flawed.length > 0 ? locale.text("rehearsal.opinion", { slip, mended }) : locale.text("rehearsal.no_changes");
  return [
    ...flawed.map(({ name }) => ({ name: "edit_file", input: { path: name, old: slip, new: mended } })),
    ...flawed
      .map(({ name }) => name.replace(/\.md$/, ".docx"))
      .filter((path) => path.endsWith(".docx") && workspace.has(path))
      .map((path) => ({ name: "make_docx", input: { path } })),
    { name: "kanban_approve", input: { comment } },
  ];
}
