import { resolve } from "node:path";
import { expandTilde } from "../../../base/paths.ts";
import { oneLine, shorten } from "../../../base/text/shorten.ts";
import { type NewPlan, type PlanTask, parentsFirst } from "../../../board/plans/plans.ts";
import type { Site } from "../../../board/tasks/tasks.ts";
import type { Runtime } from "../../../runtime.ts";
import { wordsIn } from "../words.ts";
import { readChecklistPlan } from "./checklist.ts";
import { readContractedPlan } from "./contracted.ts";
import { checkGeneration } from "./records.ts";
import { type ForeignPlan, Source, type SourceTask } from "./source.ts";

const ROLE_HINTS: [RegExp, string][] = [
  [/\b(research|investigate|survey|analy[sz]e|compare|discovery?)\b|调研|研究|分析|搜集/i, "researcher"],
  [/\b(slides?|deck|mock-?ups?|illustrat\w+|poster)\b|幻灯|海报|插图|配图/i, "designer"],
  [/\b(implement|fix|refactor|code|migrate|tests?|security)\b|实现|修复|重构|开发|测试/i, "coder"],
];

/** Reads a plan that another agent began, as a draft. `notes` say what is carried over only as text. */
export function readForeignPlan(runtime: Runtime, folder: string, site?: Site): { plan: NewPlan; notes: string[] } {
  const { limits } = runtime.board;
  const source = new Source(resolve(expandTilde(folder)), wordsIn(runtime.locales.defaultLanguage));
  const { say } = source;
  const foreign = readAnyGeneration(source, runtime.board.now());
  const open = foreign.tasks.filter(({ summary }) => summary === undefined).map(({ key }) => key);
  if (open.length === 0) throw source.refusal("refuse.finished");
  const rules = foreign.rules.length > 0 ? `${say("body.rules")}\n- ${foreign.rules.join("\n- ")}` : "";
  const cut: string[] = [];
  const steps = parentsFirst(foreign.tasks).map((task): PlanTask => {
    const { key, summary } = task;
    // The rules come first, so that shortening the text never cuts them.
    const whole = [rules, task.prose.trim()].filter(Boolean).join("\n\n");
    const body = shorten(whole, limits.body_chars);
    if (body !== whole) cut.push(key);
    const title = oneLine(task.title, limits.title_chars);
    const step = { key, title, body, acceptance: task.acceptance, assignee: roleFor(task), parents: task.parents };
    if (summary === undefined) {
      return { ...step, isCheckpoint: task.needsPerson, options: { verify: allOf(task.commands), site } };
    }
    // Open work with a finished child would be handed on to nobody, and never reviewed.
    const parents = task.parents.filter((parent) => !open.includes(parent));
    return { ...step, parents, finished: { summary: `${say("body.finished", { title })}\n${summary}`.trim() } };
  });
  const notes = [
    ...foreign.rules.map((rule) => say("note.text_only", { rule })),
    ...foreign.notes,
    ...(cut.length > 0 ? [say("note.cut", { tasks: cut })] : []),
    ...(site ? [] : [say("note.files")]),
  ];
  return {
    plan: { title: foreign.title, goal: shorten(foreign.goal, limits.body_chars), steps, isDraft: true },
    notes,
  };
}

function readAnyGeneration(source: Source, now: number): ForeignPlan {
  const files = source.files();
  const manifest = checkGeneration(source, source.text("manifest.json"), "plan-manifest", [1, 2, 5, 6, 7]);
  if (manifest >= 6 || files.includes("contract.json")) return readContractedPlan(source, now);
  const state = checkGeneration(source, source.text("state.json"), "plan-state", [1, 2, 5]);
  if (!manifest && !state) throw source.refusal("refuse.not_a_plan");
  return readChecklistPlan(source);
}

function roleFor({ commands, title }: SourceTask): string {
  return commands.length > 0 ? "coder" : (ROLE_HINTS.find(([hint]) => hint.test(title))?.[1] ?? "writer");
}

/** One command that passes only if each does. A compound one gets its own shell, so that it cannot mask the others. */
function allOf(commands: string[]): string | undefined {
  const unique = [...new Set(commands)];
  if (unique.length < 2) return unique[0];
  const apart = (command: string): string =>
    /[;&|#\n]|^(cd|exit|exec)\b/.test(command) ? `sh -c '${command.replaceAll("'", "'\\''")}'` : command;
  return unique.map(apart).join(" && ");
}
