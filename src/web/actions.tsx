import type { Context } from "hono";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { Arguments } from "../base/arguments.ts";
import { Refusal } from "../base/refusal.ts";
import { type Locale, phraseOf } from "../base/text/locale.ts";
import { WEB_ADMIN } from "../board/board.ts";
import { messagesOfRound } from "../chat/outbound/outbox.ts";
import { findUnsent, resend } from "../chat/outbound/unsent.ts";
import { BOARD_PATH } from "../chat/web-links.ts";
import { cancel, comment, retry } from "../verbs/kanban/steering.ts";
import type { VerbContext } from "../verbs/verb.ts";
import { Layout } from "./layout.tsx";
import { NotFound, type Viewer, type WebEnv } from "./viewer.ts";

// What an admin can do from a page. There is no verdict here: a link does not say who holds it.

const VERBS = { comment, cancel, retry };
type Action = keyof typeof VERBS | "resend";

/** Nothing for anyone but an admin. `target` is a task, a plan, or for `resend` an outbox row. A field named `text` goes with it. */
export function ActionForm(props: {
  viewer: Viewer;
  action: Action;
  target: string;
  /** The id of what is in view afterwards. */
  anchor?: string;
  children: Child;
}): JSX.Element | null {
  const { viewer, action, target, anchor, children } = props;
  if (!viewer.isAdmin) return null;
  return (
    <form method="post" action={`${BOARD_PATH}/act/${action}`} class={`action ${action}`}>
      <input type="hidden" name="key" value={viewer.formKey} />
      <input type="hidden" name="target" value={target} />
      <input type="hidden" name="back" value={viewer.url.pathname + viewer.url.search + (anchor ? `#${anchor}` : "")} />
      {children}
    </form>
  );
}

/** What was typed into a form that was turned away. The page's script puts it back when the form is next shown. */
export function Unposted(props: { locale: Locale; action: string; form: Record<string, unknown> }): JSX.Element | null {
  const { locale, action, form } = props;
  if (typeof form.text !== "string" || form.text === "") return null;
  return (
    <label class="unposted">
      {locale.text("web.unposted")}
      <textarea class="field" rows={5} readonly data-draft={`${action} ${form.target}`}>
        {form.text}
      </textarea>
    </label>
  );
}

export async function act(c: Context<WebEnv>, form: Record<string, unknown>): Promise<Response> {
  const { viewer } = c.var;
  const [target, text, from] = ["target", "text", "back"].map((name) =>
    String(form[name] ?? "").replaceAll("\r\n", "\n"),
  );
  const back = /^\/board(?:[/?][\x21-\x7e]*)?$/.test(from ?? "") ? (from as string) : BOARD_PATH;
  try {
    await perform(viewer, c.req.param("action") ?? "", target ?? "", text ?? "");
    return c.redirect(back, 303);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { key, params } = phraseOf(error);
    const page = (
      <Layout viewer={viewer} title={viewer.text("web.refused")} isStill>
        <section class="notice" role="alert">
          <h1>{viewer.text("web.refused")}</h1>
          <p>{viewer.text(key, params)}</p>
          <Unposted locale={viewer.locale} action={c.req.param("action") ?? ""} form={form} />
          <a href={back}>{viewer.text("web.back")}</a>
        </section>
      </Layout>
    );
    return c.html(page, 409);
  }
}

async function perform({ runtime, locale }: Viewer, action: string, target: string, text: string): Promise<void> {
  const { board } = runtime;
  if (action === "resend") {
    return board.store.transaction(() => {
      const row = findUnsent(board, target);
      if (!row) throw new Refusal("not_in_outbox", { id: target });
      // One press sends all of a delivery, or it would stay failed for want of its other files.
      const delivery = row.purpose === "delivery" ? messagesOfRound(board, row.roundId ?? 0, "delivery") : [];
      resend(board, [row, ...delivery.filter(({ state }) => state === "failed")]);
    });
  }
  if (!Object.hasOwn(VERBS, action)) throw new NotFound();
  const verb = VERBS[action as keyof typeof VERBS];
  const context: VerbContext = { ...runtime, locale, actor: WEB_ADMIN };
  const { refusals = [] } = await verb.run(context, new Arguments(verb, ["--", target, text], false));
  if (refusals[0]) throw refusals[0];
}
