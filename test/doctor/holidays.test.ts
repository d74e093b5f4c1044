import { expect, test } from "vitest";
import { homeAt } from "../../src/base/paths.ts";
import { checkHolidays } from "../../src/doctor/holidays.ts";

test.each([
  ["2099-11-01", ["2099-10-01"], "ok", "2099"],
  ["2099-11-20", ["2099-10-01"], "note", "2100"],
  ["2099-11-20", ["2099-10-01", "2100-10-01"], "ok", "2100"],
  ["2099-03-01", [], "note", "2099"],
])("on %s, knowing %j, the holidays are %s for %s", (today, holidays, status, year) => {
  const calendar = { timeZone: "Asia/Shanghai", holidays, workdays: [] };
  expect(checkHolidays(homeAt("home"), calendar, Date.parse(today))).toMatchObject({
    status,
    message: { params: { year } },
  });
});
