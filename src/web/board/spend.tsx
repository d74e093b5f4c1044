import type { JSX } from "hono/jsx/jsx-runtime";
import type { DaySpend } from "../../board/reports/statistics.ts";
import { moneyText, tokenCount } from "../../board/runs/amounts.ts";
import type { Spend } from "../../board/runs/budgets.ts";
import type { Viewer } from "../viewer.ts";

/** Quieter than the theme's colours, which are made for small marks. */
const COLOURS = ["#e3b062", "#d98a9c", "#8fae6e", "#5bb8ae", "#a9b4dc", "#5585e8", "#a388d4", "#b8937a"];

export function totalOf(rows: DaySpend[]): Spend & { unpriced: number } {
  const sum = (key: "tokens" | "cost" | "unpriced"): number => rows.reduce((all, row) => all + (row[key] ?? 0), 0);
  const isPriced = rows.some(({ cost }) => cost !== null);
  return { tokens: sum("tokens"), cost: isPriced ? sum("cost") : null, unpriced: sum("unpriced") };
}

export function amountOf({ locale, runtime }: Viewer, { tokens, cost }: Spend): { tokens: string; cost?: string } {
  return {
    tokens: tokenCount(tokens, locale),
    cost: cost === null ? undefined : moneyText(cost, runtime.config.currency),
  };
}

export function SpendCharts({ viewer, days, rows }: { viewer: Viewer; days: string[]; rows: DaySpend[] }): JSX.Element {
  const roles = [...new Set(rows.map(({ role }) => role))]
    .map((role) => ({ role, ...totalOf(rows.filter((row) => row.role === role)) }))
    .sort((a, b) => b.tokens - a.tokens);
  const byDay = days.map((day) => {
    const parts = rows.filter((row) => row.day === day);
    return { day, parts, ...totalOf(parts) };
  });
  const peak = Math.max(...byDay.map(({ tokens }) => tokens));
  // By its place among the configured roles, so that a role keeps its colour from one period to the next.
  const colourOf = (role: string | null): string =>
    COLOURS[viewer.runtime.roles.all.findIndex(({ id }) => id === role) % COLOURS.length] ?? "#9aa1ad";
  const share = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
  const words = (spend: Spend): string => Object.values(amountOf(viewer, spend)).filter(Boolean).join(" · ");
  const labelGap = days.length > 7 ? 7 : 1;
  return (
    <div id="charts" class="pair charts">
      <section id="by-day" class="panel">
        <h2>{viewer.text("overview.by_day")}</h2>
        <div class="days" role="img" aria-label={viewer.text("overview.by_day")}>
          <span class="peak">{tokenCount(peak, viewer.locale)}</span>
          {byDay.map(({ day, parts, ...spend }, at) => (
            <div class="day" title={`${day} · ${words(spend)}`}>
              {parts.map(({ role, tokens }) => (
                <i style={{ background: colourOf(role), height: share(tokens, peak) }} />
              ))}
              {(days.length - 1 - at) % labelGap === 0 && <span>{day.slice(5)}</span>}
            </div>
          ))}
        </div>
        <details>
          <summary>{viewer.text("overview.numbers")}</summary>
          <table>
            {byDay
              .filter(({ tokens }) => tokens > 0)
              .reverse()
              .map((spend) => (
                <tr>
                  <th scope="row">{spend.day}</th>
                  <td>{words(spend)}</td>
                </tr>
              ))}
          </table>
        </details>
      </section>
      <section id="by-role" class="panel">
        <h2>{viewer.text("overview.by_role")}</h2>
        <ul class="roles">
          {roles.map((spend) => (
            <li>
              <span>{viewer.who(spend.role)}</span>
              <span class="muted">{words(spend)}</span>
              <i style={{ background: colourOf(spend.role), width: share(spend.tokens, roles[0]?.tokens ?? 1) }} />
            </li>
          ))}
        </ul>
      </section>
    </div>
  );
}
