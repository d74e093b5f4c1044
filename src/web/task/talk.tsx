import type { JSX } from "hono/jsx/jsx-runtime";
import { shorten } from "../../base/text/shorten.ts";
import { personAssigned, taskRef } from "../../board/ids.ts";
import { notesOf } from "../../board/runs/mailbox.ts";
import { roleNeeded } from "../../board/runs/runs.ts";
import { type CommentKind, commentsOf } from "../../board/tasks/comments.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { isOpen } from "../../board/tasks/tasks.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import { ActionForm } from "../actions.tsx";
import type { Viewer } from "../viewer.ts";
import { Markdown } from "./markdown.tsx";
import { actorName, Latest, type Scene, Section, Tag, When } from "./parts.tsx";

const LISTED = 200;
const FOLDED_FROM = 1200;
const COLOURS: Partial<Record<CommentKind, string>> = {
  approval: "green",
  rejection: "red",
  tweak: "yellow",
  question: "orange",
  restored: "indigo",
};

export function Comments({ viewer, task, hide }: Scene): JSX.Element {
  const comments = commentsOf(viewer.runtime.board, task.id);
  const items = comments.slice(-LISTED).map(({ id, author, authorKind, kind, body, createdAt }) => {
    const name = actorName(viewer, author);
    return (
      <li id={`comment-${id}`} class="said">
        <span class="avatar" data-initial={[...name][0]} data-seat={authorKind === "person" ? "0" : undefined} />
        <p class="byline">
          <b>{name}</b>
          {kind !== "note" && <Tag colour={COLOURS[kind] ?? "grey"}>{viewer.text(`comment.${kind}`)}</Tag>}
          <When viewer={viewer} at={createdAt} />
        </p>
        {body && <Words viewer={viewer} text={hide.prose(body)} />}
      </li>
    );
  });
  return (
    <Section id="comments" title={viewer.text("task_page.comments")}>
      {comments.length > LISTED && (
        <p class="muted">{viewer.text("show.earlier", { count: comments.length - LISTED })}</p>
      )}
      {items.length > 0 ? (
        <Latest viewer={viewer} shown={6} items={items} />
      ) : (
        <p class="muted">{viewer.text("task_page.no_comments")}</p>
      )}
      <ActionForm viewer={viewer} action="comment" anchor="new-comment" target={taskRef(task.id)}>
        <textarea
          id="new-comment"
          class="field"
          name="text"
          data-draft={`comment ${taskRef(task.id)}`}
          aria-describedby="audience"
          rows={2}
          required
          aria-label={viewer.text("task_page.comment")}
          placeholder={viewer.text("task_page.comment_hint")}
        />
        <p id="audience" class="hint">
          {audienceOf(viewer, task)}
        </p>
        <button type="submit" class="button primary">
          {viewer.text("task_page.comment")}
        </button>
      </ActionForm>
    </Section>
  );
}

/** Who will hear a comment made now, and when. */
function audienceOf(viewer: Viewer, task: Task): string {
  const { board, roles } = viewer.runtime;
  if (!isOpen(task)) return viewer.text("task_page.heard.closed");
  if (task.phase === "human_review" && !task.block) {
    const wait = waitingFor(board, task);
    const people = wait?.kind === "approval" ? wait.people : [];
    return viewer.text(people.length > 0 ? "task_page.heard.reviewers" : "task_page.heard.card", { people });
  }
  const role = roleNeeded(task);
  if (role === null) return viewer.text("task_page.heard.unassigned");
  const who = viewer.who(role);
  if (personAssigned(role)) return viewer.text("task_page.heard.person", { who });
  if (task.block) return viewer.text("task_page.heard.blocked", { who });
  // An outside program is given its brief once.
  const isListening = task.runId !== null && roles.find(role)?.runner === "builtin";
  return viewer.text(isListening ? "task_page.heard.running" : "task_page.heard.later", { who });
}

export function Mailbox({ viewer, task, hide }: Scene): JSX.Element | null {
  const notes = notesOf(viewer.runtime.board, task.id).slice(-LISTED);
  if (notes.length === 0) return null;
  const party = (role: string | null, id: number | null): string =>
    [role && viewer.who(role), id && id !== task.id && taskRef(id)].filter(Boolean).join(" ") || taskRef(task.id);
  const items = notes.map(({ id, fromRole, fromTask, toRole, toTask, body, createdAt }) => (
    <li id={`note-${id}`} class="note">
      <p class="byline">
        <b>{`${party(fromRole, fromTask)} → ${party(toRole, toTask)}`}</b>
        <When viewer={viewer} at={createdAt} />
      </p>
      <Words viewer={viewer} text={hide.log(body)} />
    </li>
  ));
  return (
    <Section id="mailbox" title={viewer.text("task_page.mailbox")}>
      <Latest viewer={viewer} shown={3} items={items} />
    </Section>
  );
}

/** Markdown, folded when it is long. */
export function Words({ viewer, text }: Pick<Scene, "viewer"> & { text: string }): JSX.Element {
  if (text.length < FOLDED_FROM) return <Markdown text={text} />;
  return (
    <details class="long">
      <summary>
        <span>{shorten(text, 200)}</span> <u>{viewer.text("task_page.whole")}</u>
      </summary>
      <Markdown text={text} />
    </details>
  );
}
