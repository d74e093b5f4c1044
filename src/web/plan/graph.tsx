import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { parentsOf } from "../../board/tasks/graph.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { type ShownStatus, shownStatus } from "../../board/tasks/wait-reasons.ts";
import { STATUS_COLOURS } from "../layout.tsx";
import type { Redaction } from "../task/redaction.ts";
import { taskPath, type Viewer } from "../viewer.ts";
import { type Link, place } from "./graph-layout.ts";

export interface PlanScene {
  viewer: Viewer;
  tasks: Task[];
  hide: Redaction;
}

const PADDING = 10;

/** Drawn for a desk and for a phone. The style sheet shows one, at its natural size, so that its words stay readable. */
export function PlanGraph({ viewer, tasks, hide }: PlanScene): JSX.Element {
  const ids = tasks.map(({ id }) => id);
  const parents = new Map(ids.map((id) => [id, parentsOf(viewer.runtime.board, id).map((parent) => parent.id)]));
  const links = ids.flatMap((id) =>
    (parents.get(id) ?? []).filter((parent) => parents.has(parent)).map((parent): Link => [parent, id]),
  );
  const picture = (screen: "desk" | "phone"): JSX.Element => {
    const { width, height, box, corners, paths } = place(ids, links, screen);
    const room = box.width - 2 * PADDING;
    return (
      <svg class={screen} width={width} height={height}>
        <title>{viewer.text("plan_page.graph")}</title>
        <marker
          id={`arrow-${screen}`}
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="5"
          markerHeight="5"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {paths.map((d, at) => (
          <path class="edge" d={d} data-link={links[at]?.map(taskRef).join(" ")} marker-end={`url(#arrow-${screen})`} />
        ))}
        {tasks.map((task) => {
          const { id, assignee, title } = task;
          const status = shownStatus(viewer.runtime.board, task);
          const { x = 0, y = 0 } = corners.get(id) ?? {};
          const [name, who, state] = [
            oneLine(hide.prose(title), 200),
            viewer.who(assignee),
            viewer.text(`status.${status}`),
          ];
          const after = links.filter(([, child]) => child === id).map(([parent]) => taskRef(parent));
          const label = [
            `${taskRef(id)} ${name}`,
            who,
            state,
            after.length > 0 && viewer.text("show.parents", { tasks: after }),
          ];
          return (
            <a
              id={`${screen}-${id}`}
              class={`node ${status}`}
              href={taskPath(id)}
              aria-label={label.filter(Boolean).join(" · ")}
            >
              <g transform={`translate(${x} ${y})`} data-ink={STATUS_COLOURS[status]}>
                <rect width={box.width} height={box.height} rx="10" />
                <text class="who" x={PADDING} y="19">
                  {wrap(`${taskRef(id)} · ${who}`, room / 6, 1)}
                </text>
                {wrap(name, room / 6.7, 2).map((line, at) => (
                  <text class="name" x={PADDING} y={38 + at * 17}>
                    {line}
                  </text>
                ))}
                <text class="state" x={PADDING} y="75">
                  {wrap(
                    `${MARKS[status]} ${status === "todo" ? viewer.text("plan_page.waiting") : state}`,
                    room / 5.6,
                    1,
                  )}
                </text>
              </g>
            </a>
          );
        })}
      </svg>
    );
  };
  return <div class="graph">{[picture("desk"), picture("phone")]}</div>;
}

const MARKS: Record<ShownStatus, string> = {
  triage: "✎",
  todo: "○",
  scheduled: "◷",
  ready: "◌",
  todos: "○",
  running: "●",
  review: "◐",
  blocked: "!",
  done: "✓",
  cancelled: "✕",
  archived: "▪",
};

/** SVG does not wrap text. A Chinese character takes two columns. */
function wrap(text: string, columns: number, most: number): string[] {
  const lines = [""];
  let used = 0;
  for (const piece of text.match(/[!-~]{1,10}|./gu) ?? []) {
    const width = piece < "\u2e80" ? piece.length : 2;
    if (used + width > columns) {
      if (lines.length === most)
        return [...lines.slice(0, -1), `${lines.at(-1)?.replace(used + 2 > columns ? /.$/u : / $/, "")}…`];
      lines.push("");
      used = 0;
    }
    lines[lines.length - 1] += piece;
    used += width;
  }
  return lines;
}
