import type { ModelMessage } from "ai";
import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { spendOfRun } from "../../board/runs/budgets.ts";
import { type Run, runsOf } from "../../board/runs/runs.ts";
import { latestSteps } from "../../board/runs/steps.ts";
import { taskPath } from "../viewer.ts";
import { Latest, type Scene, Section, spent, Tag, When } from "./parts.tsx";

const RUNS_LISTED = 100;
/** Older runs' steps are read only when asked for. */
const RUNS_WITH_STEPS = 6;
const STEPS_READ = 80;
const LINES_SHOWN = 200;
const LINE_CHARS = 300;
const COLOURS: Record<string, string> = {
  live: "blue",
  completed: "green",
  changes_requested: "orange",
  blocked: "orange",
  failed: "red",
  timed_out: "red",
};

export function Runs(scene: Scene): JSX.Element | null {
  const { viewer, task } = scene;
  const { board } = viewer.runtime;
  const runs = runsOf(board, task.id).slice(-RUNS_LISTED);
  if (runs.length === 0) return null;
  const asked = Number(viewer.url.searchParams.get("run"));
  const items = runs.map((run, at) => (
    <RunItem {...scene} run={run} isAsked={run.id === asked} isRecent={at >= runs.length - RUNS_WITH_STEPS} />
  ));
  return (
    <Section id="runs" title={viewer.text("task_page.runs")}>
      <Latest viewer={viewer} shown={asked ? RUNS_LISTED : RUNS_WITH_STEPS} items={items} />
    </Section>
  );
}

function RunItem({
  run,
  isAsked,
  isRecent,
  ...scene
}: Scene & { run: Run; isAsked: boolean; isRecent: boolean }): JSX.Element {
  const { viewer, task, hide } = scene;
  const { board } = viewer.runtime;
  const { inputTokens, outputTokens, cost } = spendOfRun(board, run.id);
  const tokens = inputTokens + outputTokens;
  const outcome = run.outcome ?? "live";
  const took = viewer.span((run.endedAt ?? board.now()) - run.startedAt);
  return (
    <li id={`run-${run.id}`} class="run">
      <details open={isAsked}>
        <summary>
          <b>{viewer.who(run.role)}</b>
          <Tag colour={COLOURS[outcome] ?? "grey"}>{viewer.text(`task_page.run.${outcome}`)}</Tag>
          <When viewer={viewer} at={run.startedAt} />
          <span class="muted">{tokens > 0 ? `${took} · ${spent(viewer, { tokens, cost })}` : took}</span>
        </summary>
        {isAsked || isRecent ? (
          <Steps {...scene} run={run} />
        ) : (
          <a href={`${taskPath(task.id)}?run=${run.id}#run-${run.id}`}>{viewer.text("task_page.show_steps")}</a>
        )}
      </details>
      {run.error && <p data-ink="red">{oneLine(hide.log(run.error), LINE_CHARS)}</p>}
    </li>
  );
}

function Steps({ run, ...scene }: Scene & { run: Run }): JSX.Element {
  const { viewer, hide } = scene;
  const steps = latestSteps<ModelMessage>(viewer.runtime.board, run.id, STEPS_READ);
  const lines = steps.flatMap(({ messages }) => messages.flatMap((one) => linesOf(one, viewer.isAdmin)));
  if (lines.length === 0) return <p class="muted">{viewer.text("task_page.no_steps")}</p>;
  return (
    <ol class="steps">
      {(steps.length === STEPS_READ || lines.length > LINES_SHOWN) && (
        <li class="muted">{viewer.text("task_page.latest_steps")}</li>
      )}
      {lines.slice(-LINES_SHOWN).map(({ tool, text, isResult }) => (
        <li class={isResult ? "result" : undefined}>
          {tool && <code title={oneLine(tool, 60)}>{toolName(viewer, tool)}</code>}{" "}
          {oneLine(hide.log(text.slice(0, LINE_CHARS * 20)), LINE_CHARS)}
        </li>
      ))}
    </ol>
  );
}

/** A tool from outside goes by its own name. */
function toolName({ locale }: Scene["viewer"], tool: string): string {
  const key = `task_page.tool.${tool}`;
  return locale.has(key) ? locale.text(key) : oneLine(tool, 60);
}

type Line = { tool?: string; text: string; isResult?: boolean };

/** A command and what a tool answers can hold anything on the host, so a chat sees only what was called, and on what. */
function linesOf({ role, content }: ModelMessage, isAdmin: boolean): Line[] {
  if (role === "user" || role === "system") return [];
  // An outside program's output.
  if (typeof content === "string") return isAdmin ? [{ text: content }] : [];
  return content.flatMap((part): Line[] => {
    if (part.type === "text") return part.text.trim() ? [{ text: part.text }] : [];
    if (part.type === "tool-result" && isAdmin && "value" in part.output) {
      const { value } = part.output;
      return [{ text: typeof value === "string" ? value : JSON.stringify(value), isResult: true }];
    }
    if (part.type !== "tool-call") return [];
    const input = (part.input ?? {}) as Record<string, unknown>;
    const subject = [input.path, input.query, input.title, input.summary, input.comment, input.reason].find(Boolean);
    return [{ tool: part.toolName, text: String(subject ?? (isAdmin ? JSON.stringify(input) : "")) }];
  });
}
