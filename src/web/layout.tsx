import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { Locale } from "../base/text/locale.ts";
import type { ShownStatus } from "../board/tasks/wait-reasons.ts";
import { BOARD_PATH } from "../chat/web-links.ts";
import type { Viewer } from "./viewer.ts";

/** The playground's names for colours, as `data-ink` and `data-paper` take them. */
export const STATUS_COLOURS: Record<ShownStatus, string> = {
  triage: "grey",
  todo: "grey",
  scheduled: "indigo",
  ready: "wathet",
  todos: "orange",
  running: "blue",
  review: "orange",
  blocked: "red",
  done: "green",
  cancelled: "grey",
  archived: "grey",
};

export function StatusChip({ viewer, status }: { viewer: Viewer; status: ShownStatus }): JSX.Element {
  return (
    <span class="chip" data-ink={STATUS_COLOURS[status]} data-paper={STATUS_COLOURS[status]}>
      {viewer.text(`status.${status}`)}
    </span>
  );
}

function Document(props: { locale: Locale; title: string; styles?: string[]; children: Child }): JSX.Element {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang={props.locale.language}>
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{`${props.title} · Larkcrew`}</title>
          <link rel="icon" href={`${BOARD_PATH}/assets/logo.svg`} />
          {["theme", "base", ...(props.styles ?? [])].map((name) => (
            <link rel="stylesheet" href={`${BOARD_PATH}/assets/${name}.css`} />
          ))}
        </head>
        <body>
          {props.children}
          <script type="module" src={`${BOARD_PATH}/assets/drafts.js`} />
        </body>
      </html>
    </>
  );
}

interface LayoutProps {
  viewer: Viewer;
  title: string;
  /** Style sheets of `assets/`, beyond the shared ones. */
  styles?: string[];
  /** The page does not follow the board. */
  isStill?: boolean;
  children: Child;
}

export function Layout({ viewer, title, styles, isStill, children }: LayoutProps): JSX.Element {
  const { url, locale } = viewer;
  const chat = viewer.chatId === null ? undefined : viewer.chatName(viewer.chatId);
  const tabs: [path: string, label: string][] = [
    [BOARD_PATH, viewer.text("web.board")],
    [`${BOARD_PATH}/overview`, viewer.text("web.overview")],
  ];
  const other = locale.language === "en" ? "zh-CN" : "en";
  const translated = new URLSearchParams({ ...Object.fromEntries(url.searchParams), lang: other });
  return (
    <Document locale={locale} title={chat ? `${title} · ${chat}` : title} styles={styles}>
      <a class="skip" href="#main">
        {viewer.text("web.skip")}
      </a>
      <header class="top">
        <a class="brand" href={viewer.isAdmin ? BOARD_PATH : viewer.inChat(BOARD_PATH)} aria-label="Larkcrew">
          <img src={`${BOARD_PATH}/assets/logo.svg`} alt="" width="28" height="28" />
          <span>Larkcrew</span>
        </a>
        <nav>
          {tabs.map(([path, label]) => (
            <a href={viewer.inChat(path)} aria-current={url.pathname === path ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <span id="offline" class="chip" data-ink="red" data-paper="red" role="status" hidden>
          {viewer.text("web.offline")}
        </span>
        {chat && <b id="chat">{chat}</b>}
        <span class="chip access">{viewer.text(viewer.isAdmin ? "web.as_admin" : "web.read_only")}</span>
        {!isStill && (
          <a class="language" href={`?${translated}`} lang={other}>
            {other === "en" ? "EN" : "中文"}
          </a>
        )}
      </header>
      <p id="expired" data-ink="red" data-paper="red" role="alert" hidden>
        {viewer.text("web.expired")}
      </p>
      <main id="main" tabindex={-1} data-events={viewer.inChat(`${BOARD_PATH}/events`)}>
        {children}
      </main>
      {!isStill && <script type="module" src={`${BOARD_PATH}/assets/live.js`} />}
    </Document>
  );
}

export function Notice({
  locale,
  title,
  text,
  back,
  children,
}: {
  locale: Locale;
  title: string;
  text: string;
  back?: string;
  children?: Child;
}): JSX.Element {
  return (
    <Document locale={locale} title={title}>
      <main class="notice">
        <img src={`${BOARD_PATH}/assets/logo.svg`} alt="" width="48" height="48" />
        <h1>{title}</h1>
        <p>{text}</p>
        {children}
        {back && <a href={BOARD_PATH}>{back}</a>}
      </main>
    </Document>
  );
}
