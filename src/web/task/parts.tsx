import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { SYSTEM, WEB_ADMIN } from "../../board/board.ts";
import { moneyText, tokenCount } from "../../board/runs/amounts.ts";
import type { Spend } from "../../board/runs/budgets.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import type { Viewer } from "../viewer.ts";
import type { Redaction } from "./redaction.ts";

/** What every part of a task's page is given. */
export interface Scene {
  viewer: Viewer;
  task: Task;
  hide: Redaction;
}

export function Section(props: { id: string; title: string; aside?: Child; children: Child }): JSX.Element {
  return (
    <section id={props.id} class="panel part" aria-labelledby={`${props.id}-title`}>
      <header>
        <h2 id={`${props.id}-title`}>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

export function Tag({ colour, children }: { colour: string; children: Child }): JSX.Element {
  return (
    <span class="chip" data-ink={colour} data-paper={colour}>
      {children}
    </span>
  );
}

/** Without its year, if that is this one. */
export function When({ viewer, at }: { viewer: Viewer; at: number }): JSX.Element {
  const [text, now] = [viewer.time(at), viewer.time(viewer.runtime.board.now())];
  return <time datetime={new Date(at).toISOString()}>{text.startsWith(now.slice(0, 4)) ? text.slice(5) : text}</time>;
}

/** The newest of a list that runs oldest first, with the rest folded above them. */
export function Latest({ viewer, shown, items }: { viewer: Viewer; shown: number; items: Child[] }): JSX.Element {
  const cut = items.length > shown + 2 ? items.length - shown : 0;
  return (
    <>
      {cut > 0 && (
        <details class="earlier">
          <summary>{viewer.text("task_page.earlier", { count: cut })}</summary>
          <ol>{items.slice(0, cut)}</ol>
        </details>
      )}
      <ol>{items.slice(cut)}</ol>
    </>
  );
}

export function actorName(viewer: Viewer, id: string): string {
  if (id === SYSTEM.id) return "Larkcrew";
  return id === WEB_ADMIN.id ? viewer.text("web.as_admin") : viewer.who(id);
}

export function spent({ locale, runtime }: Viewer, { tokens, cost }: Spend): string {
  const count = locale.text("web.tokens", { count: tokenCount(tokens, locale) });
  return cost === null ? count : `${count} · ${moneyText(cost, runtime.config.currency)}`;
}
