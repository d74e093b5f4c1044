import { z } from "zod";
import { type ForeignPlan, type Source, type SourceTask, sectionOf } from "./source.ts";

const taskSchema = z.object({
  id: z.int().min(1),
  title: z.string(),
  status: z.enum(["pending", "in_progress", "completed", "blocked", "skipped"]),
  file: z.string().optional(),
  locator: z.object({ value: z.string() }).optional(),
  gates: z.array(z.object({ command: z.string() })).optional(),
  outcome: z
    .object({ tried: z.array(z.string()), failed: z.array(z.string()), worked: z.string(), notes: z.string() })
    .partial()
    .optional(),
});
type OldTask = z.infer<typeof taskSchema>;

const stateSchema = z.object({
  plan: z.string(),
  materialization: z.string().optional(),
  blocked: z.object({ task: z.int(), reason: z.string(), needs: z.string().optional() }).nullish(),
  tasks: z.array(taskSchema).min(1),
});

/** A v1, v2 or v5 plan: tasks in a row. The README's checkboxes win over state.json. */
export function readChecklistPlan(source: Source): ForeignPlan {
  const { say } = source;
  const readme = source.text("README.md") ?? "";
  const boxes = checkboxesIn(readme);
  const json = source.text("state.json");
  const state = json === undefined && boxes.size > 0 ? undefined : source.json("state.json", json, stateSchema);
  if ((state?.materialization ?? "ready") !== "ready") throw source.refusal("refuse.half_written");
  const known = new Map(boxes);
  for (const task of state?.tasks ?? []) {
    const box = boxes.get(task.id);
    const status = !box || (box.status === "pending" && task.status === "skipped") ? task.status : box.status;
    known.set(task.id, { ...task, status });
  }
  const all = [...known.values()].sort((a, b) => a.id - b.id);
  const kept = all.filter(({ status }) => status !== "skipped");
  const skipped = all.flatMap(({ id, title, status }) => (status === "skipped" ? `${id} ${title}` : []));
  const blocked = state?.blocked;
  const notes = [
    say("note.old_gates"),
    skipped.length > 0 && say("note.skipped", { tasks: skipped }),
    blocked && say("note.blocker", { task: blocked.task, reason: blocked.reason, needs: blocked.needs ?? "-" }),
  ];
  const title = /^# +(.+)$/m.exec(readme)?.[1]?.trim() || state?.plan || "DWP";
  return {
    title,
    goal: sectionOf(readme, /\b(goal|objective)\b|目标/i) || title,
    tasks: kept.map((task, at) => readTask(source, readme, task, kept[at - 1])),
    rules: [],
    notes: notes.flatMap((note) => note || []),
  };
}

function readTask(source: Source, readme: string, task: OldTask, before: OldTask | undefined): SourceTask {
  const { id, outcome } = task;
  const file = task.file ?? task.locator?.value ?? source.files().find((name) => name.startsWith(`${id}.task_`));
  const heading = new RegExp(`\\btask[ -]${id}\\b`, "i");
  const failed = outcome?.failed?.length ? source.say("body.failed", { items: outcome.failed }) : "";
  const tried = outcome?.tried?.length ? source.say("body.tried", { items: outcome.tried }) : "";
  const known = [outcome?.worked, tried, failed, outcome?.notes].filter(Boolean).join("\n");
  const prose = (file && source.text(file)) || sectionOf(readme, heading);
  return {
    key: `task-${id}`,
    title: task.title.trim() || `Task ${id}`,
    parents: before ? [`task-${before.id}`] : [],
    prose: [prose, known].filter(Boolean).join("\n\n"),
    acceptance: "",
    commands: task.gates?.flatMap(({ command }) => command.trim() || []) ?? [],
    needsPerson: false,
    summary: task.status === "completed" ? known : undefined,
  };
}

/** A task's own checkbox leads with its number or links to it. Others, such as acceptance criteria, do neither. */
function checkboxesIn(readme: string): Map<number, OldTask> {
  const boxes = new Map<number, OldTask>();
  for (const [, mark, label = ""] of readme.matchAll(/^[-*] \[([ xX])\] +(.+)$/gm)) {
    const match = /^[*[`]*Task (\d+)\b|\b(\d+)\.task_|#task-(\d+)/i.exec(label);
    const id = Number(match?.slice(1).find(Boolean));
    if (!match || boxes.has(id)) continue;
    const title = label.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1").replace(/^\**Task \d+\W*|\*+/gi, "");
    boxes.set(id, { id, title, status: mark === " " ? "pending" : "completed" });
  }
  return boxes;
}
