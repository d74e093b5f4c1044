import { expect, test } from "vitest";
import { parseMoment } from "../../src/calendar/when.ts";

// 23:30 on the 1st in Shanghai.
const NOW = Date.parse("2030-03-01T15:30:00Z");

test.for([
  ["2030-03-05 09:00", "2030-03-05T01:00:00Z"],
  ["2030/3/5", "2030-03-04T16:00:00Z"],
  ["2030-03-05T09:00:00Z", "2030-03-05T09:00:00Z"],
  ["2030-03-05T09:00-0500", "2030-03-05T14:00:00Z"],
  ["明天 ９：００", "2030-03-02T01:00:00Z"],
  ["23:45", "2030-03-01T15:45:00Z"],
  ["9:00", "2030-03-02T01:00:00Z"],
  ["+2h", "2030-03-01T17:30:00Z"],
  ["30分钟后", "2030-03-01T16:00:00Z"],
  ["1900000000", "2030-03-17T17:46:40Z"],
])("%s is %s", ([typed, iso]) => {
  expect(parseMoment(typed as string, NOW, "Asia/Shanghai")).toBe(Date.parse(iso as string));
});

test("a local time past a change of offset uses the new offset", () => {
  expect(parseMoment("2030-03-10 09:00", NOW, "America/New_York")).toBe(Date.parse("2030-03-10T13:00:00Z"));
});

test.for(["", "明天", "9", "25:00", "2030-02-30 09:00", "03/05/2030", "soon", "2030-03-05T09:00+99:99"])(
  "%j is no moment",
  (typed) => {
    expect(parseMoment(typed, NOW, "Asia/Shanghai")).toBeUndefined();
  },
);
