import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { PLANNER } from "../../board/board.ts";
import { planRef } from "../../board/ids.ts";
import { chatsWithTasks, recentPlans } from "../../board/reports/columns.ts";
import type { Viewer } from "../viewer.ts";
import { type BoardQuery, LONGEST_SEARCH } from "./query.ts";

type Option = [value: string, label: string];

export function Choice(props: { name: string; label: string; options: Option[]; chosen?: Option }): JSX.Element {
  const { name, label, options, chosen } = props;
  // Whatever the address asks for is in the list, so that the form never drops a filter unasked.
  const all = new Map([...options, ...(chosen ? [chosen] : [])]);
  return (
    <select id={`filter-${name}`} class="field" name={name} aria-label={label} data-submits>
      {[...all].map(([value, text]) => (
        <option id={`${name}-${value}`} value={value} selected={value === chosen?.[0]}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function ChatChoice({ viewer, chatId }: { viewer: Viewer; chatId: string | null }): JSX.Element {
  if (!viewer.isAdmin) return <input type="hidden" name="chat" value={chatId ?? ""} />;
  const option = (id: string): Option => [id, viewer.chatName(id)];
  const chats = chatsWithTasks(viewer.runtime.board).map(({ id }) => option(id));
  return (
    <Choice
      name="chat"
      label={viewer.text("board_page.chat")}
      options={[["", viewer.text("board_page.all_chats")], ...chats]}
      chosen={chatId === null ? undefined : option(chatId)}
    />
  );
}

export function Filters({ viewer, query }: { viewer: Viewer; query: BoardQuery }): JSX.Element {
  const { board, roles } = viewer.runtime;
  const role = (id: string): Option => [id, viewer.who(id)];
  const plan = ({ id, title }: { id: number; title: string }): Option => [
    planRef(id),
    `${planRef(id)} ${oneLine(viewer.hide.prose(title), 30)}`,
  ];
  const workers = roles.all.filter(({ id }) => id !== PLANNER).map(({ id }) => role(id));
  return (
    <search id="filters">
      <form class="filters" action={viewer.url.pathname} autocomplete="off">
        <input
          id="search"
          class="field"
          type="search"
          name="q"
          value={query.search}
          maxlength={LONGEST_SEARCH}
          placeholder={viewer.text("board_page.search_hint")}
          aria-label={viewer.text("board_page.search")}
        />
        <div class="choices">
          <Choice
            name="role"
            label={viewer.text("board_page.role")}
            options={[["", viewer.text("board_page.all_roles")], ...workers]}
            chosen={query.role ? role(query.role) : undefined}
          />
          <Choice
            name="plan"
            label={viewer.text("board_page.plan")}
            options={[["", viewer.text("board_page.all_plans")], ...recentPlans(board, query.chatId).map(plan)]}
            chosen={query.plan && plan(query.plan)}
          />
          <ChatChoice viewer={viewer} chatId={query.chatId} />
        </div>
        {query.status && <input type="hidden" name="status" value={query.status} />}
        <button class="button" type="submit">
          {viewer.text("board_page.search")}
        </button>
      </form>
    </search>
  );
}
