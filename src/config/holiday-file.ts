import { existsSync } from "node:fs";
import { z } from "zod";
import type { Locale } from "../base/text/locale.ts";
import { datesIn } from "../calendar/holidays.ts";
import type { Config } from "./schema.ts";
import { checkSettings, inFile, parseMapping, readTextFile } from "./yaml-file.ts";

const FIX = "fix.holidays";
const days = z.array(z.string(FIX), FIX);
const years = z.record(z.string().regex(/^\d{4}$/), z.strictObject({ off: days, worked: days.default([]) }, FIX), FIX);

/** Adds the years of an owner's holidays.yaml. A date that config.yaml names keeps its meaning there. */
export function withHolidayFile(calendar: Config["calendar"], path: string, locale: Locale): Config["calendar"] {
  if (!existsSync(path)) return calendar;
  const source = { locale, whereSet: () => path, keysUnder: () => ["off", "worked"] };
  const checked = checkSettings(years, parseMapping(readTextFile(path), path), source);
  const { holidays, workdays } = inFile(path, locale, () => datesIn(checked));
  return {
    holidays: [...calendar.holidays, ...holidays],
    workdays: [...calendar.workdays, ...workdays.filter((date) => !calendar.holidays.includes(date))],
  };
}
