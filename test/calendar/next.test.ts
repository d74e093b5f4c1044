import cron from "node-cron";
import { afterEach, describe, expect, test, vi } from "vitest";
import { formatTime } from "../../src/base/time.ts";
import {
  type Calendar,
  dependsOnHolidays,
  hasHolidayData,
  isWorkingDay,
  nextTime,
  parseRecurrence,
  type Recurrence,
} from "../../src/calendar/index.ts";

const calendarIn = (timeZone: string): Calendar => ({ timeZone, holidays: [], workdays: [] });
const CHINA = calendarIn("Asia/Shanghai");

function read(phrase: string, now = 0, calendar = CHINA): Recurrence {
  const parsed = parseRecurrence(phrase, now, calendar);
  if ("problem" in parsed) throw new Error(parsed.problem);
  return parsed.recurrence;
}

function occurrences(phrase: string, from: string, count: number, calendar: Calendar): number[] {
  let time = Date.parse(from);
  const recurrence = read(phrase, time, calendar);
  return Array.from({ length: count }, () => {
    time = nextTime(recurrence, time, calendar) as number;
    return time;
  });
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe.each(["UTC", "America/Los_Angeles", "Pacific/Kiritimati"])("on a host in %s", (host) => {
  test.each([
    ["每天 9:00", "2026-09-28T09:00", "09-29 09:00, 09-30 09:00"],
    ["工作日 9:00", "2026-09-30T08:59", "09-30 09:00, 10-08 09:00, 10-09 09:00, 10-10 09:00, 10-12 09:00"],
    ["every weekday at 9am", "2026-09-30T10:00", "10-01 09:00, 10-02 09:00, 10-05 09:00"],
    ["休息日 9:00", "2026-10-06T10:00", "10-07 09:00, 10-11 09:00"],
    ["每周日 0:00", "2026-09-28T10:00", "10-04 00:00, 10-11 00:00"],
    ["每周五晚上1点", "2026-10-03T00:30", "10-03 01:00, 10-10 01:00"],
    ["每月31号 9:00", "2026-01-31T10:00", "03-31 09:00, 05-31 09:00"],
    ["每月最后一天 9:00", "2028-01-31T10:00", "02-29 09:00, 03-31 09:00, 04-30 09:00"],
    ["每月第一个工作日 9:00", "2026-09-02T10:00", "10-08 09:00, 11-02 09:00"],
    ["每月最后一个工作日 9:00", "2026-02-01T10:00", "02-28 09:00, 03-31 09:00"],
    ["每2小时", "2026-09-28T21:07", "09-28 22:00, 09-29 00:00"],
    ["每7小时", "2026-09-28T10:07", "09-28 17:07, 09-29 00:07"],
    ["*/10 0-5 * * *", "2026-09-28T05:45", "09-28 05:50, 09-29 00:00"],
    ["0,*/30 9 * September monday", "2026-09-28T00:00", "09-28 09:00, 09-28 09:30"],
    ["0 9 L * *", "2026-02-01T00:00", "02-28 09:00, 03-31 09:00"],
    ["0 9 * * sat-sun", "2026-09-28T00:00", "10-03 09:00, 10-04 09:00, 10-10 09:00"],
  ])("%s after %s", (phrase, from, expected) => {
    vi.stubEnv("TZ", host);
    const times = occurrences(phrase, `${from}+08:00`, expected.split(",").length, CHINA);
    expect(times.map((time) => formatTime(time, CHINA.timeZone).slice(5)).join(", ")).toBe(expected);
  });
});

test.each([
  ["America/New_York", "daily 9:00", "2026-03-07T00:00Z", "03-07T14:00 03-08T13:00"],
  // 02:30 is skipped on 8 March, and 01:30 comes twice on 1 November.
  ["America/New_York", "daily 2:30", "2026-03-07T00:00Z", "03-07T07:30 03-08T07:30 03-09T06:30"],
  ["America/New_York", "daily 1:30", "2026-11-01T00:00Z", "11-01T05:30 11-02T06:30"],
  ["America/New_York", "0 * * * *", "2026-11-01T04:30Z", "11-01T05:00 11-01T06:00 11-01T07:00"],
  ["America/New_York", "0 * * * *", "2026-03-08T05:30Z", "03-08T06:00 03-08T07:00 03-08T08:00"],
  ["America/New_York", "hourly", "2026-11-01T04:30Z", "11-01T05:00 11-01T06:00 11-01T07:00"],
  ["America/Santiago", "daily 0:00", "2026-09-05T00:00Z", "09-05T04:00 09-06T04:00 09-07T03:00"],
  ["Australia/Lord_Howe", "daily 9:00", "2026-10-02T00:00Z", "10-02T22:30 10-03T22:00"],
  ["Asia/Kathmandu", "hourly", "2026-10-02T00:00Z", "10-02T00:15 10-02T01:15"],
  ["Pacific/Kiritimati", "Mondays 0:30", "2026-09-27T10:00Z", "09-27T10:30 10-04T10:30"],
  ["UTC", "daily 9:00", "2026-09-27T10:00Z", "09-28T09:00"],
])("in %s, %s after %s", (zone, phrase, from, expected) => {
  const times = occurrences(phrase, from, expected.split(" ").length, calendarIn(zone));
  expect(times.map((time) => new Date(time).toISOString().slice(5, 16)).join(" ")).toBe(expected);
});

test("a leap day is found eight years ahead", () => {
  expect(occurrences("0 9 29 2 *", "2096-03-01T00:00Z", 1, CHINA)).toEqual([Date.parse("2104-02-29T09:00+08:00")]);
});

test.each(["*/10 0-5 * * *", "15,45 9-18/3 * * 1-5", "0 0 1,15 jan,jul *", "30 8 * * 7"])(
  "node-cron agrees about %s",
  async (line) => {
    const from = "2026-09-28T05:45:10+08:00";
    vi.useFakeTimers({ now: Date.parse(from) });
    const task = cron.schedule(line, () => {}, { timezone: CHINA.timeZone });
    const expected = task.getNextRun()?.getTime();
    await task.destroy();
    expect(occurrences(line, from, 1, CHINA)).toEqual([expected]);
  },
);

test("the config's days overrule the published ones", () => {
  const dates = ["2026-10-01", "2026-10-09", "2026-10-10", "2026-10-11"];
  const own = { ...CHINA, workdays: ["2026-10-01", "2026-10-11"], holidays: ["2026-10-09", "2026-10-10"] };
  expect(dates.map((date) => isWorkingDay(date, CHINA))).toEqual([false, true, true, false]);
  expect(dates.map((date) => isWorkingDay(date, own))).toEqual([true, false, false, true]);
});

test("past the data, Monday to Friday are the working days", () => {
  expect([2024, 2025, 2027, 2099].map((year) => hasHolidayData(year, CHINA))).toEqual([false, true, true, false]);
  expect(["2099-10-01", "2099-10-03"].map((date) => isWorkingDay(date, CHINA))).toEqual([true, false]);
});

test("only working days and days off depend on the data", () => {
  const dependent = ["工作日 9:00", "休息日 9:00", "每月最后一个工作日 9:00"];
  const phrases = [...dependent, "周一到周五 9:00", "0 9 * * 1-5", "每小时"];
  expect(phrases.filter((phrase) => dependsOnHolidays(read(phrase)))).toEqual(dependent);
});
