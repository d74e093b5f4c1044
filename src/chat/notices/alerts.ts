import type { Locales } from "../../base/text/locale.ts";
import { formatDate, formatTime } from "../../base/time.ts";
import type { Board } from "../../board/board.ts";
import { adminsOf } from "../../board/permissions.ts";
import type { Hold } from "../../board/runs/holds.ts";
import type { Config } from "../../config/schema.ts";
import { card, footnote, paragraph } from "../cards/elements.ts";
import type { MessengerError } from "../messenger.ts";
import { callsThisMonth, isNearQuota, quotaMonth } from "../outbound/api-quota.ts";
import type { Outgoing } from "../outbound/outbox.ts";
import { enqueue, findView, privately, redraw } from "../outbound/outbox.ts";
import { describeUnsent, failedMessages } from "../outbound/unsent.ts";

// What only an admin can mend reaches each admin in one direct message, however often it happens.

export interface AlertParts {
  board: Board;
  config: Config;
  locales: Locales;
  appId: string;
}

export type Feature = "files" | "messages" | "history" | "members" | "doc_copy" | "doc_comments" | "doc_cleanup";

const FAILURES_LISTED = 5;

/** One card a day, which keeps up with later failures. */
export function alertOfUnsent(parts: AlertParts): void {
  const { board, locales } = parts;
  const locale = locales.get();
  const failed = failedMessages(board, parts.appId).filter(({ purpose }) => purpose !== "alert");
  const lines = failed.slice(-FAILURES_LISTED).map((row) => `${describeUnsent(board, locale, row)} · ${row.error}`);
  alert(parts, `unsent:${today(parts)}`, lines.join("\n"), {
    title: locale.text("alert.unsent", { count: failed.length }),
    advice: locale.text("alert.unsent_advice"),
  });
}

export function alertOfDelay(parts: AlertParts, row: Outgoing): void {
  const { board, config } = parts;
  const locale = parts.locales.get();
  const params = {
    what: describeUnsent(board, locale, row),
    error: row.error ?? locale.text("send.no_answer"),
    time: formatTime(board.now(), config.timezone),
  };
  alert(parts, `delay:${today(parts)}`, locale.text("alert.delayed", params));
}

export function alertOfScope(parts: AlertParts, feature: Feature, { message }: MessengerError): void {
  alert(parts, `scope:${feature}`, parts.locales.get().text(`alert.scope.${feature}`, { error: message }));
}

export function alertOfCopy(parts: AlertParts, { message }: MessengerError): void {
  alert(parts, "copy_failed", parts.locales.get().text("alert.copy_failed", { error: message }));
}

/** Feishu refuses this message too until it is mended, so it tells afterwards why things were late. */
export function alertOfRefusal(parts: AlertParts, { trouble, message }: MessengerError): void {
  const { board, config, locales } = parts;
  if (board.store.value("SELECT 1 FROM outbox WHERE state = 'pending' AND view GLOB 'alert:refused:*'")) return;
  const params = { error: message, time: formatTime(board.now(), config.timezone) };
  alert(
    parts,
    `refused:${today(parts)}`,
    locales.get().text(trouble === "quota" ? "alert.quota" : "alert.refused", params),
  );
}

export function alertIfNearQuota(parts: AlertParts): void {
  const { board, config, locales, appId } = parts;
  const quota = config.feishu.monthly_calls;
  if (!isNearQuota(board, appId, quota)) return;
  const text = locales.get().text("alert.near_quota", { count: callsThisMonth(board, appId), quota });
  alert(parts, `near_quota:${quotaMonth(board)}`, text);
}

export function alertOfBackup(parts: AlertParts, error: string): void {
  alert(parts, `backup:${today(parts)}`, parts.locales.get().text("alert.backup", { error }));
}

export function alertOfHold(parts: AlertParts, hold: Hold | undefined): void {
  if (!hold || hold.kind === "outage" || hold.kind === "no_model") return;
  const { kind, ...details } = hold;
  alert(parts, `${kind}:${details.variable}:${today(parts)}`, parts.locales.get().text(`wait.${kind}`, details));
}

function alert(parts: AlertParts, cause: string, text: string, changing?: { title: string; advice: string }): void {
  const { board, locales, appId } = parts;
  const shown = card({ title: changing?.title ?? locales.get().text("alert.title"), colour: "red" }, [
    paragraph(text),
    changing && footnote(changing.advice),
  ]);
  for (const admin of adminsOf(board, appId)) {
    const view = `alert:${cause}:${admin}`;
    const row = findView(board, view);
    if (!row)
      enqueue(board, { chatId: privately(board, appId, admin), purpose: "alert", view }, { type: "card", card: shown });
    else if (changing) redraw(board, row, shown);
  }
}

function today({ board, config }: AlertParts): string {
  return formatDate(board.now(), config.timezone);
}
