import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Calendar, parseRecurrence, type Recurrence } from "../../src/calendar/index.ts";

const CALENDAR: Calendar = { timeZone: "Asia/Shanghai", holidays: [], workdays: [] };
const NOW = Date.parse("2026-09-28T10:07:30+08:00");
const parse = (text: string) => parseRecurrence(text, NOW, CALENDAR);

function inShort(recurrence: Recurrence): string {
  if (recurrence.kind === "cron") return `cron ${recurrence.line}`;
  if (recurrence.kind === "interval") return `${recurrence.minutes} minutes`;
  return `${Object.values(recurrence.days).join(" ")} at ${recurrence.times.join(" ")}`;
}

const PHRASES: Record<string, string[]> = {
  "every_day at 09:00": [
    ..."每天 9:00|每天9点|每日九点整|天天早上9点钟|天 9:00|每天　９：００|每早9点|9:00|每天的上午9时|每天 9 点|每天 09:00:00".split(
      "|",
    ),
    ..."daily at 9am|Every day at 9|day 9 a.m.|9AM every day|every morning at 9|at 9 o'clock daily|every 9am".split(
      "|",
    ),
  ],
  "every_day at 23:00": [
    "每晚11点",
    "晚上十一点",
    "每天二十三点",
    "每天晚上23:00",
    "every night at 11",
    "daily at 11 at night",
  ],
  "every_day at 00:00": ["每天0点", "每天零点", "每天凌晨12点", "daily at 12am", "daily at midnight"],
  "every_day at 12:00": ["每天中午12点", "每天12点", "daily at noon", "daily 12pm"],
  "every_day at 13:15": ["每天中午1点一刻", "每天下午一点十五", "每天13点15分", "daily 1:15pm", "daily 1.15 pm"],
  "every_day at 03:05": ["每天凌晨三点零五分", "每天 3:05", "每天03点05", "每天凌晨3点5分"],
  "every_day at 09:00 18:00": ["每天9点和18点", "每天早9点晚6点", "每天 18:00、9:00", "daily at 9am and 6pm"],
  "every_day at 14:00 16:00": ["每天下午2点和4点", "每天下午两点、四点各一次"],
  "every_day at 22:00 24:00 26:00": ["每晚10点到2点每2小时"],
  "working_days at 09:00": [
    "工作日 9:00",
    "每个工作日早上九点",
    "工作日每天9点",
    "每個工作日 9點",
    "every business day at 9am",
    "workdays 9:00",
  ],
  "working_days at 09:00 12:00 15:00 18:00": [
    "工作日9点到18点每3小时",
    "工作日9-18点每3小时",
    "workdays from 9 to 18 every 3 hours",
    "工作日 每3小时 9:00-18:00",
    "every 3 hours between 9am and 6pm on working days",
  ],
  "working_days at 00:00 12:00": ["工作日每12小时"],
  "days_off at 10:00": ["休息日10点", "非工作日 10:00"],
  "days_of_week 1 at 15:30": [
    "每周一 下午3点半",
    "每周一下午3点 半",
    "每周一下午3点半左右",
    "星期一15:30",
    "每个礼拜一下午三点三十分",
    "周1 15:30",
    "每週一，15：30",
    "every Monday 15:30",
    "Mondays at 3:30 pm",
    "weekly on mon 15:30",
  ],
  "days_of_week 1 at 10:00": ["每周一十点", "每周一10点", "每周的周一 10点"],
  "days_of_week 2 at 11:00": ["每周二十一点", "every Tues at 11"],
  "days_of_week 1,3,5 at 09:00": [
    "每周一三五 9:00",
    "每周一三五九点",
    "周一、周三和周五9点",
    "每周1,3,5 9:00",
    "每周135 9点",
    "every Mon, Wed and Fri at 9am",
    "mon/wed/fri 9:00",
  ],
  "days_of_week 1,2,3,4,5 at 09:00": [
    "周一到周五 9:00",
    "每周一至五9点",
    "every weekday at 9am",
    "Mon-Fri 9:00",
    "9am on weekdays",
  ],
  "days_of_week 1,5,6,7 at 09:00": ["周五到周一 9:00"],
  "days_of_week 6,7 at 10:00": ["周末 10:00", "每周末上午10点", "每周六日10点", "weekends at 10am"],
  "days_of_week 7 at 20:00": ["每周日晚8点", "星期天晚上八点", "every Sunday evening at 8"],
  "days_of_week 5 at 24:00": ["每周五晚上12点", "周五24:00"],
  "days_of_month 1 at 09:00": [
    "每月1号 9:00",
    "每个月一号早上9点",
    "月1日9点",
    "每月第一天9点",
    "monthly on the 1st at 9am",
    "on the first day of every month at 9",
  ],
  "days_of_month 1,15 at 09:00": ["每月1号和15号 9:00", "每月1、15号9点", "every 1st and 15th at 9am"],
  "days_of_month 1,2,3 at 09:00": ["每月1到3号 9:00"],
  "days_of_month -1 at 18:00": ["每月最后一天 18:00", "月底下午6点", "每月底18点", "last day of the month at 6pm"],
  "working_day_of_month last at 17:00": ["每月最后一个工作日 17:00", "last working day of each month at 5pm"],
  "working_day_of_month first at 09:00": ["每月第一个工作日9点"],
  "5 minutes": ["每5分钟", "every five minutes"],
  "30 minutes": [
    "每30分钟",
    "每半小时",
    "每隔三十分钟一次",
    "30分钟",
    "每３０分钟",
    "every 30 min",
    "30m",
    "every half hour",
  ],
  "60 minutes": ["每小时", "每个小时", "小时", "hourly", "every hour"],
  "90 minutes": ["每一个半小时", "every 1.5 hours"],
  "120 minutes": ["每两小时", "每2个小时", "every 2 hours", "2h"],
  "cron */10 0-5 * * *": ["*/10 0-5 * * *", "＊／１０  0-5 ＊ ＊ ＊"],
  "cron 0 9 * * mon-fri": ["0 9 * * MON-FRI"],
  "cron 0 18 l * ?": ["0 18 L * ?"],
};

describe.each(Object.entries(PHRASES))("%s", (meaning, phrases) => {
  test.each(phrases)("%s", (phrase) => {
    for (const rest of ["", "/research  竞品动态：ＡＩ", "调研 每周一的3点建议"]) {
      const parsed = parse(` ${phrase} ${rest}`);
      expect("problem" in parsed ? parsed : { ...parsed, recurrence: inShort(parsed.recurrence) }).toEqual({
        recurrence: meaning,
        phrase,
        rest,
      });
    }
  });
});

test.each([
  ['"*/10 0-5 * * *" /write 周报', "*/10 0-5 * * *", "/write 周报"],
  ["“0 9 * * 1”3 个要点", "0 9 * * 1", "3 个要点"],
  ["「每天 9:00」调研", "每天 9:00", "调研"],
  ["每天9点调研竞品", "每天9点", "调研竞品"],
  ["每天9:00/research 竞品", "每天9:00", "/research 竞品"],
  ["每天9点，写日报\n第二行", "每天9点", "写日报\n第二行"],
  ["每天9点整理新闻", "每天9点", "整理新闻"],
  ["每天9点半导体新闻", "每天9点", "半导体新闻"],
  ["每天9点30分析竞品", "每天9点30", "分析竞品"],
  ["每天9点10条新闻", "每天9点", "10条新闻"],
  ["每天9点十五条新闻", "每天9点", "十五条新闻"],
  ["每天9点 早报", "每天9点", "早报"],
  ["每天9点 30分钟会议纪要", "每天9点", "30分钟会议纪要"],
  ["每2小时 周末活动汇总", "每2小时", "周末活动汇总"],
  ["每天9点 周末活动汇总", "每天9点", "周末活动汇总"],
  ["每小时 工作日志", "每小时", "工作日志"],
  ["daily at 9am monitor prices", "daily at 9am", "monitor prices"],
])("%j ends where the work begins", (text, phrase, rest) => {
  expect(parse(text)).toMatchObject({ phrase, rest });
});

const REFUSED = {
  no_time: [
    "每天",
    "daily",
    "周末",
    "每月1号",
    "每月最后一天",
    "每周一三五",
    "每晚",
    "每天早上",
    "every morning",
    "每天9点到18点",
  ],
  ambiguous_hour: ["每天3点", "每周一 三点半", "每周一三点", "每天上午9点和3点", "daily at 3", "每天9点到6点每小时"],
  ambiguous_days: ["0 9 1 * 1", "0 9 */2 * mon", "每周 9:00", "每月 9:00", "weekly at 9am"],
  too_often: [
    "每分钟",
    "每4分钟",
    "每30秒",
    "every minute",
    "每0分钟",
    "* * * * *",
    "*/4 * * * *",
    "0,58 * * * *",
    "每天9:00和9:03",
  ],
  never: ["0 9 30 2 *", "每月32号 9:00"],
  unreadable: [
    ..."|随便|明天9点|每天25点|每天 9:60|每天 9:5|每天早上15点|daily 13am|1小时后|每两周 9:00 从下周开始|每年1月1日 9:00".split(
      "|",
    ),
    ..."every 2nd day at 9|every first Monday at 9|每天9点 除了周末|每天9点（工作日）|每天 9:00 周一到周五|daily 9am UTC|每周一9点和周五18点".split(
      "|",
    ),
    ...'每小时 9:00|每小时15分|0 0 9 * * 1|60 9 * * *|*/0 * * * *|*/90 * * * *|0 9 * *|0 18-9 * * *|"每天 9:00 看情况"'.split(
      "|",
    ),
  ],
};

describe.each(Object.entries(REFUSED))("%s", (problem, texts) => {
  test.each(texts)("%j", (text) => {
    expect(parse(text)).toEqual({ problem });
    expect(parse(`${text} /research 竞品`)).toEqual({ problem });
  });
});

test("a phrase with stray words is refused, or read into plain JSON with nothing lost", () => {
  const words =
    "每 天 周 月 一 十 两 号 点 半 晚 下午 小时 分钟 到 和 0 1 9 24 31 : * / - , every at am mon last day".split(" ");
  const jumble = (maxLength: number) => fc.array(fc.constantFrom(...words, " "), { maxLength });
  const phrase = fc.constantFrom(...Object.values(PHRASES).flat());
  const texts = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(jumble(1), phrase, jumble(4)).map((parts) => parts.flat()) },
    { weight: 1, arbitrary: jumble(10) },
  );
  let read = 0;
  fc.assert(
    fc.property(texts, (parts) => {
      const text = parts.join("").trim();
      const parsed = parse(text);
      if ("problem" in parsed) return;
      read++;
      expect(JSON.parse(JSON.stringify(parsed.recurrence))).toEqual(parsed.recurrence);
      expect(text.slice(parsed.phrase.length, text.length - parsed.rest.length)).toMatch(/^[\s,:]*$/);
    }),
    { numRuns: 1500, seed: 1 },
  );
  expect(read).toBeGreaterThan(450);
});
