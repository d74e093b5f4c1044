import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../base/text/shorten.ts";
import { headingOf } from "../board/requests.ts";
import { tasksOf } from "../board/tasks/tasks.ts";
import type { Outgoing } from "../chat/outbound/outbox.ts";
import { failedDeliveries, obstacleToResending } from "../chat/outbound/unsent.ts";
import { BOARD_PATH } from "../chat/web-links.ts";
import { ActionForm } from "./actions.tsx";
import { taskPath, type Viewer } from "./viewer.ts";

const DELIVERIES_SHOWN = 10;

/** The button where it would work, else why not. A chat's link is told the command instead. */
export function Resend({
  viewer,
  row,
  anchor,
}: {
  viewer: Viewer;
  row: Outgoing;
  anchor?: string;
}): JSX.Element | null {
  const { board } = viewer.runtime;
  const obstacle = obstacleToResending(board, row);
  if (obstacle) return <p class="hint">{viewer.text(`web.unsent.${obstacle}`)}</p>;
  if (viewer.isAdmin) {
    return (
      <ActionForm viewer={viewer} action="resend" anchor={anchor} target={String(row.id)}>
        <button class="button" type="submit">
          {viewer.text("overview.resend")}
        </button>
      </ActionForm>
    );
  }
  if (row.state !== "failed" || row.requestId === null || row.purpose === "answer") return null;
  return <p class="hint">{viewer.text("web.unsent.ask", { ref: headingOf(board, row.requestId).ref })}</p>;
}

/** Above the columns whatever the filters, since the task itself is done and soon far down its column. */
export function Undelivered({ viewer, chatId }: { viewer: Viewer; chatId: string | null }): JSX.Element | null {
  const { board } = viewer.runtime;
  const rows = failedDeliveries(board, chatId, DELIVERIES_SHOWN + 1);
  if (rows.length === 0) return null;
  return (
    <section id="undelivered" class="undelivered" data-paper="red">
      <h2 data-ink="red">{viewer.text("task_page.delivery.failed")}</h2>
      {rows.slice(0, DELIVERIES_SHOWN).map((row) => {
        const { ref, title } = headingOf(board, row.requestId ?? 0);
        const last = tasksOf(board, row.requestId ?? 0).findLast(({ isFinal }) => isFinal);
        return (
          <div id={`undelivered-${row.id}`}>
            <a class="work" href={taskPath(last?.id ?? 0)}>{`${ref} ${oneLine(viewer.hide.prose(title), 60)}`}</a>
            <Resend viewer={viewer} row={row} />
          </div>
        );
      })}
      {rows.length > DELIVERIES_SHOWN && (
        <a href={`${viewer.inChat(`${BOARD_PATH}/overview`)}#unsent`}>{viewer.text("board_page.more")}</a>
      )}
    </section>
  );
}
