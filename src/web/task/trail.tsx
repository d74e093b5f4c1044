import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { REVIEWER } from "../../board/board.ts";
import { type BoardEvent, eventsOf, factsOf } from "../../board/events.ts";
import { getRun } from "../../board/runs/runs.ts";
import { actorName, Latest, type Scene, Section, When } from "./parts.tsx";

const LISTED = 300;

export function Trail(scene: Scene): JSX.Element {
  const { viewer, task } = scene;
  const told = eventsOf(viewer.runtime.board, task.id).filter(({ kind }) => kind !== "heartbeat");
  const items = told.slice(-LISTED).flatMap((event) => {
    const words = inWords(scene, event);
    if (!words) return [];
    return (
      <li id={`event-${event.id}`}>
        <p>{words}</p>
        <When viewer={viewer} at={event.createdAt} />
      </li>
    );
  });
  return (
    <Section id="trail" title={viewer.text("task_page.trail")}>
      {told.length > LISTED && <p class="muted">{viewer.text("task_page.more", { count: told.length - LISTED })}</p>}
      <Latest viewer={viewer} shown={8} items={items} />
    </Section>
  );
}

/** Only named fields of a payload are shown: others hold commands and folders. Bookkeeping has no words. */
function inWords({ viewer, hide }: Scene, event: BoardEvent): string | undefined {
  const { kind, actor, runId } = event;
  const facts = factsOf(event);
  const variant = {
    round_closed: facts.tweak ? "tweaked" : facts.state,
    delivery_changed: facts.state,
    verified: facts.exit_code === 0 ? "passed" : "failed",
    handed_over: actor === REVIEWER && "mended",
    unblocked: facts.accepted && "accepted",
    edited: facts.replaced_by && "replaced",
  }[kind as string];
  const key = ["trail", kind, variant].filter(Boolean).join(".");
  if (!viewer.locale.has(key)) return undefined;
  const role = kind === "claimed" && runId !== null && getRun(viewer.runtime.board, runId).role;
  const words = viewer.text(key, {
    who: actorName(viewer, String(facts.replaced_by ?? (role || actor))),
    other: viewer.who((facts.assignee ?? facts.to ?? null) as string | null),
    version: String(facts.version),
    name: String(facts.filename ?? facts.parent),
  });
  const detail = oneLine(hide.log(String(facts.reason ?? facts.error ?? "")), 120);
  const whole = detail ? viewer.text("trail.because", { words, detail }) : words;
  return facts.overrule ? `${whole} · ${viewer.text("task_page.overruled")}` : whole;
}
