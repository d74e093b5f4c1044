import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { scheduleRef } from "../../board/ids.ts";
import { soonestSchedules } from "../../board/plans/recurring.ts";
import { withNames } from "../../chat/language/mentions.ts";
import type { ChatSchedule } from "../../chat/notices/recurring.ts";
import { describeUnsent, troubledMessages } from "../../chat/outbound/unsent.ts";
import { Resend } from "../unsent.tsx";
import type { Viewer } from "../viewer.ts";

const MOST_LISTED = 50;

interface Props {
  viewer: Viewer;
  chatId: string | null;
}

export function Schedules({ viewer, chatId }: Props): JSX.Element {
  const schedules = soonestSchedules<ChatSchedule>(viewer.runtime.board, chatId, MOST_LISTED + 1);
  return (
    <section id="schedules" class="panel">
      <h2>{viewer.text("overview.schedules")}</h2>
      {schedules.length === 0 && <p class="muted">{viewer.text("overview.no_schedules")}</p>}
      <ul class="rows">
        {schedules.slice(0, MOST_LISTED).map(({ id, phrase, message, nextAt, isReviewOff, chatId: home }) => (
          <li id={`schedule-${id}`}>
            <div>
              <p>
                <span class="ref">{scheduleRef(id)}</span>{" "}
                {oneLine(viewer.hide.prose(withNames(message.text, message.mentions)), 80)}
              </p>
              <p class="basis">
                {phrase}
                {isReviewOff && viewer.text("schedule.is_unreviewed")}
                {chatId === null && ` · ${viewer.chatName(home)}`}
              </p>
            </div>
            <span class="chip">
              {nextAt === null
                ? viewer.text("schedule.is_paused")
                : viewer.text("schedule.next", { time: viewer.time(nextAt) })}
            </span>
          </li>
        ))}
      </ul>
      <Cut viewer={viewer} count={schedules.length} />
    </section>
  );
}

export function Unsent({ viewer, chatId }: Props): JSX.Element {
  const { board } = viewer.runtime;
  const rows = troubledMessages(board, chatId, MOST_LISTED + 1);
  return (
    <section id="unsent" class="panel">
      <h2>{viewer.text("overview.unsent")}</h2>
      {rows.length === 0 && <p class="muted">{viewer.text("overview.no_unsent")}</p>}
      <ul class="rows">
        {rows.slice(0, MOST_LISTED).map((row) => {
          const [state, colour] = row.state === "failed" ? (["failed", "red"] as const) : (["late", "orange"] as const);
          return (
            <li id={`unsent-${row.id}`}>
              <div>
                <p>
                  <span class="chip" data-ink={colour} data-paper={colour}>
                    {viewer.text(`overview.${state}`)}
                  </span>{" "}
                  {viewer.hide.prose(describeUnsent(board, viewer.locale, row))}
                </p>
                <p class="basis">
                  {[viewer.time(row.createdAt), chatId === null && viewer.chatName(row.chatId), row.error]
                    .flatMap((fact) => (fact ? oneLine(viewer.hide.log(fact), 160) : []))
                    .join(" · ")}
                </p>
              </div>
              <Resend viewer={viewer} row={row} anchor="unsent" />
            </li>
          );
        })}
      </ul>
      <Cut viewer={viewer} count={rows.length} />
    </section>
  );
}

function Cut({ viewer, count }: { viewer: Viewer; count: number }): JSX.Element | null {
  return count > MOST_LISTED ? <p class="basis">{viewer.text("overview.list_cut", { count: MOST_LISTED })}</p> : null;
}
