import type { JSX } from "hono/jsx/jsx-runtime";
import { DAY_MS, formatDate } from "../../base/time.ts";
import { MOST_ROUNDS, MOST_RUNS, outcomesSince, spendingOn } from "../../board/reports/statistics.ts";
import { Layout } from "../layout.tsx";
import { NotFound, type Viewer } from "../viewer.ts";
import { ChatChoice, Choice } from "./filters.tsx";
import { Schedules, Unsent } from "./lists.tsx";
import { chosenChat } from "./query.ts";
import { amountOf, SpendCharts, totalOf } from "./spend.tsx";

const PERIODS = ["7", "30"];
const QUARTER_HOUR_MS = 900_000;

/** The last days by the zone's calendar, oldest first, and the moment that the first one began. */
export function periodOf(now: number, timeZone: string, length: number): { days: string[]; since: number } {
  const today = Date.parse(formatDate(now, timeZone));
  const days = Array.from({ length }, (_, at) => formatDate(today - (length - 1 - at) * DAY_MS, "UTC"));
  const first = days[0] as string;
  // No zone is further ahead than 14 hours, and each differs from UTC by whole quarter hours.
  let since = Date.parse(first) - 56 * QUARTER_HOUR_MS;
  while (formatDate(since, timeZone) < first) since += QUARTER_HOUR_MS;
  return { days, since };
}

export function OverviewPage({ viewer }: { viewer: Viewer }): JSX.Element {
  const { board, config } = viewer.runtime;
  const chatId = chosenChat(viewer);
  const length = viewer.url.searchParams.get("days") || "30";
  if (!PERIODS.includes(length)) throw new NotFound();
  const { days, since } = periodOf(board.now(), config.timezone, Number(length));
  const spending = spendingOn(board, chatId, days);
  const { reviewed, approved, deliveryMs, isPartial } = outcomesSince(board, chatId, since);
  const total = totalOf(spending.rows);
  const period = (count: string): [string, string] => [count, viewer.text("overview.last_days", { count })];
  const basis = (count: number): string => viewer.text("overview.basis", { days: length, count });
  const took = (share: number): string => viewer.span(deliveryMs[Math.ceil(deliveryMs.length * share) - 1] ?? 0);
  const roundsCut = isPartial && viewer.text("overview.rounds_cut", { count: MOST_ROUNDS });
  const { tokens, cost } = amountOf(viewer, total);
  const unpriced = amountOf(viewer, { tokens: total.unpriced, cost: null }).tokens;
  return (
    <Layout viewer={viewer} title={viewer.text("web.overview")} styles={["board", "overview"]}>
      <div id="heading" class="heading">
        <h1>{viewer.text("web.overview")}</h1>
        <span class="muted">{`${days[0]} – ${days.at(-1)}`}</span>
        <form class="filters period" action={viewer.url.pathname} autocomplete="off">
          <Choice
            name="days"
            label={viewer.text("overview.period")}
            options={PERIODS.map(period)}
            chosen={period(length)}
          />
          <ChatChoice viewer={viewer} chatId={chatId} />
          <button class="button" type="submit">
            {viewer.text("overview.show")}
          </button>
        </form>
      </div>
      <div id="figures" class="figures">
        <Figure
          id="spend"
          title={viewer.text("overview.spend")}
          value={total.tokens > 0 && (cost ?? tokens)}
          detail={
            total.tokens === 0
              ? viewer.text("overview.no_spend")
              : cost === undefined
                ? viewer.text("overview.no_prices")
                : viewer.text(total.unpriced ? "overview.part_priced" : "overview.tokens", { tokens, unpriced })
          }
          notes={[
            basis(spending.requests),
            spending.isPartial && viewer.text("overview.runs_cut", { count: MOST_RUNS }),
          ]}
        />
        <Figure
          id="first-review"
          title={viewer.text("overview.first_review")}
          value={reviewed > 0 && `${Math.round((100 * approved) / reviewed)}%`}
          detail={viewer.text(reviewed ? "overview.approved" : "overview.no_reviews", { approved, reviewed })}
          notes={[basis(reviewed), roundsCut]}
        />
        <Figure
          id="delivery"
          title={viewer.text("overview.delivery")}
          value={deliveryMs.length > 0 && took(0.5)}
          detail={viewer.text(deliveryMs.length ? "overview.median" : "overview.no_deliveries", { slow: took(0.9) })}
          notes={[basis(deliveryMs.length), roundsCut]}
        />
      </div>
      {total.tokens > 0 && <SpendCharts viewer={viewer} days={days} rows={spending.rows} />}
      <div id="lists" class="pair">
        <Schedules viewer={viewer} chatId={chatId} />
        <Unsent viewer={viewer} chatId={chatId} />
      </div>
    </Layout>
  );
}

function Figure(props: {
  id: string;
  title: string;
  value: string | false;
  detail: string;
  notes: (string | false)[];
}): JSX.Element {
  return (
    <section id={props.id} class="panel figure">
      <h2>{props.title}</h2>
      <p class={props.value ? "value" : "value muted"}>{props.value || "–"}</p>
      <p>{props.detail}</p>
      <p class="basis">{props.notes.filter(Boolean).join(" · ")}</p>
    </section>
  );
}
