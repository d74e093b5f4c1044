import { expect, test } from "vitest";
import { formatTime } from "../../src/base/time.ts";
import {
  findMoment,
  isWorkingDay,
  nextTime,
  parseRecurrence,
  readMoment,
  showMoment,
} from "../../src/calendar/index.ts";
import { HALF_UNDERSTOOD, MOMENTS, NOW, REPEATS } from "./phrases.ts";

const CHINA = { timeZone: "Asia/Shanghai", holidays: [], workdays: [] };
const rows = (table: Record<string, string[]>) =>
  Object.entries(table).flatMap(([meaning, phrases]) => phrases.map((phrase) => [phrase, meaning] as const));
const shown = ({ at, hasTime }: { at: number; hasTime: boolean }) =>
  formatTime(at, CHINA.timeZone).slice(0, hasTime ? undefined : 10);

test.each(rows(MOMENTS))("%s is %s, alone or before other words", (phrase, meaning) => {
  expect(shown(readMoment(phrase, NOW, CHINA))).toBe(meaning);
  const found = findMoment(`${phrase} 交报告`, NOW, CHINA);
  expect(found && [shown(found), found.rest]).toEqual([meaning, "交报告"]);
});

test.each(rows(REPEATS))("%s comes at %s", (phrase, meaning) => {
  const parsed = parseRecurrence(`${phrase} /write 周报`, NOW, CHINA);
  if ("problem" in parsed) throw new Error(parsed.problem);
  let at = NOW;
  const times = [1, 2, 3].map(() => {
    at = nextTime(parsed.recurrence, at, CHINA) as number;
    return formatTime(at, CHINA.timeZone).slice(5);
  });
  expect([times.join(", "), parsed.rest]).toEqual([meaning, "/write 周报"]);
});

test.each(rows(HALF_UNDERSTOOD))("%j is refused as %s", (phrase, code) => {
  expect(() => readMoment(phrase, NOW, CHINA)).toThrow(expect.objectContaining({ code }));
});

test.each([
  ["把报价单在1月5日前发给客户", "2027-01-05", "把报价单发给客户"],
  ["明天开会，下午3点", "2026-12-31 15:00", "开会"],
  ["明天10点 准备周五的会", "2026-12-31 10:00", "准备周五的会"],
  ["整理周一的纪要，周五前", "2027-01-01", "整理周一的纪要"],
  ["call Ann tomorrow at 10am", "2026-12-31 10:00", "call Ann"],
])("in %s the time is %s", (sentence, meaning, rest) => {
  const found = findMoment(sentence, NOW, CHINA);
  expect(found && [shown(found), found.rest]).toEqual([meaning, rest]);
});

test.each(["写三点建议", "买5号电池", "看今日头条", "整理周五的纪要"])("%s names no time", (sentence) => {
  expect(findMoment(sentence, NOW, CHINA)).toBeUndefined();
});

test("days are those of the calendar's zone, across a change of its clocks", () => {
  const now = Date.parse("2027-03-14T03:00Z");
  const { at } = readMoment("tomorrow 9am", now, { ...CHINA, timeZone: "America/New_York" });
  expect([at, showMoment(at, "America/New_York", "en")]).toEqual([
    Date.parse("2027-03-14T13:00Z"),
    "2027-03-14 09:00 Sun",
  ]);
});

test("2027 differs from Monday to Friday on the days that its notice names", () => {
  const days = Array.from({ length: 365 }, (_, index) => new Date(Date.UTC(2027, 0, 1 + index)));
  const unusual = days.filter(
    (day) => isWorkingDay(day.toISOString().slice(0, 10), CHINA) === (day.getUTCDay() % 6 === 0),
  );
  expect(unusual.map((day) => day.toISOString().slice(5, 10)).join(" ")).toBe(
    "01-01 01-31 02-05 02-08 02-09 02-10 02-11 02-12 02-14 04-05 05-03 05-04 05-05 05-08 06-09 09-15 09-26 10-01 10-04 10-05 10-06 10-07 10-09",
  );
});
