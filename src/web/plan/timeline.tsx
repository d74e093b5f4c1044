import type { JSX } from "hono/jsx/jsx-runtime";
import { taskRef } from "../../board/ids.ts";
import { isWork, SPAN_KINDS, type Span } from "../../board/reports/timeline.ts";
import { When } from "../task/parts.tsx";
import { taskPath } from "../viewer.ts";
import type { PlanScene } from "./graph.tsx";
import { timeScale } from "./time-scale.ts";

/** In per cent. A narrower fold has no room for its length. */
const LABELLED_FROM = 8;

export function Timeline({
  viewer,
  tasks,
  hide,
  spans,
}: PlanScene & { spans: Map<number, Span[]> }): JSX.Element | null {
  const all = [...spans.values()].flat();
  if (all.length === 0) return null;
  const scale = timeScale(all);
  const width = ({ from, to }: Omit<Span, "kind">): number => scale.at(to) - scale.at(from);
  const style = (span: Omit<Span, "kind">): string =>
    `left:${scale.at(span.from).toFixed(2)}%;width:${width(span).toFixed(2)}%`;
  const length = (some: Omit<Span, "kind">[]): number => some.reduce((sum, { from, to }) => sum + to - from, 0);
  const totals = (own: Span[]): string[] =>
    SPAN_KINDS.flatMap((kind) => {
      const ms = length(own.filter((span) => span.kind === kind));
      return ms >= 1000 ? `${viewer.text(`plan_page.span.${kind}`)} ${viewer.span(ms)}` : [];
    });
  return (
    <div class="timeline">
      <ul class="legend">
        {SPAN_KINDS.filter((kind) => kind !== "time" || all.some((span) => span.kind === kind)).map((kind) => (
          <li>
            <i data-span={kind} /> {viewer.text(`plan_page.span.${kind}`)}
          </li>
        ))}
        {scale.folds.length > 0 && (
          <li>
            <i class="fold" /> {viewer.text("plan_page.folded")}
          </li>
        )}
      </ul>
      <div class="axis">
        <When viewer={viewer} at={scale.from} />
        <When viewer={viewer} at={scale.to} />
      </div>
      <div class="lanes">
        <div class="folds" aria-hidden="true">
          {scale.folds.map((fold) => (
            <span class="fold" style={style(fold)}>
              {width(fold) >= LABELLED_FROM && viewer.span(length([fold]))}
            </span>
          ))}
        </div>
        <ol>
          {tasks.map(({ id, title, assignee }) => {
            const own = spans.get(id) ?? [];
            return (
              <li id={`lane-${id}`}>
                <a href={taskPath(id)}>{`${taskRef(id)} ${hide.prose(title)}`}</a>
                <div class="lane" aria-hidden="true">
                  {own
                    .filter((span) => isWork(span) || width(span) >= 0.1)
                    .map((span) => (
                      <i
                        data-span={span.kind}
                        style={style(span)}
                        title={`${viewer.time(span.from)} ${totals([span]).join("")}`}
                      />
                    ))}
                </div>
                <small>{[viewer.who(assignee), ...totals(own)].join(" · ")}</small>
              </li>
            );
          })}
        </ol>
      </div>
    </div>
  );
}
