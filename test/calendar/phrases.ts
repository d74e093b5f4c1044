// Model-written phrases, each with its meaning worked out from the calendar.

/** A Wednesday afternoon in Shanghai. Friday 1 January begins three days off. */
export const NOW = Date.parse("2026-12-30T14:20+08:00");

const list = (phrases: string) => phrases.split("|");

/** A date alone is a day with no time. */
export const MOMENTS: Record<string, string[]> = {
  "2026-12-30 14:30": list("10分钟后|十分钟以后|过10分钟|14:30|下午两点半|in 10 minutes|+10m|2:30pm"),
  "2027-02-14": list("春节后第一个工作日|春节假期后的第1个工作日"),
  "2027-10-09": list("国庆节后第二个工作日"),
  "2026-12-30 14:50": list("半小时后|半个小时之后|30分钟后|in half an hour"),
  "2026-12-30 15:50": list("一个半小时后|1.5小时后|1小时30分钟后|in 90 minutes|in an hour and a half"),
  "2026-12-30 16:20": list("两小时后|2个小时后|兩小時後|两个钟头以后|in two hours|2 hours from now|2h"),
  "2026-12-30 18:00": list("今天下班前|下班前|傍晚6点|今天18点|by end of day|EOD|today at 6pm"),
  "2026-12-30 20:00": list("今晚8点|今天晚上八点|晚上8点整|8点|at 8 tonight|tonight at 8|8pm"),
  "2026-12-31 00:00": list("今晚12点|明天0点|midnight"),
  "2026-12-31 09:00": list(
    "明早9点|明天早上九点|明天９：００|明天一早|明天9点|上午9点|9:00|tomorrow 9am|tomorrow morning at 9",
  ),
  "2026-12-31 10:00": list("明天上午10点|明日10时|明天 10:00|周四上午十点|10am tomorrow|tomorrow at 10|Thursday 10am"),
  "2026-12-31 12:00": list("明天中午|明天中午12点|tomorrow at noon|noon tomorrow"),
  "2026-12-31 19:30": list("明晚7点半|明天晚上七点三十分|tomorrow 7:30 pm"),
  "2027-01-01 15:00": list(
    "周五下午3点|本周五15:00|这个星期五下午三点|礼拜五下午3点|后天下午3点|Friday 3pm|3pm on Friday|this Friday at 3pm",
  ),
  "2027-01-02 15:15": list("大后天下午三点一刻|三天后下午3点15分|周六 15:15"),
  "2027-01-04 09:30": list("下周一早上9点半|周一9点半|next Monday 9:30am"),
  "2027-01-05 14:00": list(
    "1月5日下午2点|1月5号 14:00|2027年1月5日14点|1月5日（周二）下午两点|2027-01-05 14:00|2027/1/5 14:00|Jan 5 at 2pm|2pm on January 5th|2027-01-05T06:00:00Z",
  ),
  "2027-01-06 10:00": list("下周三上午10点|周三上午10点|next Wednesday at 10am"),
  "2026-12-31": list("明天|月底|本月底|月底前|年底|31号|下个工作日|tomorrow|end of the month|by the end of the year"),
  "2027-01-01": list("后天|周五|周五之前|本周内|明年1月1日|Friday|by Friday|the day after tomorrow|end of the week"),
  "2027-01-05": list(
    "1月5日前|一月五号|下个月5号|下周二|最晚1月5日|截止到1月5号|3个工作日内|5号|by Jan 5|before January 5th|5 January 2027|the 5th|in 3 business days",
  ),
  "2027-01-06": list("下周三|下星期三|下个礼拜三|下週三|一周后|next Wednesday|Wednesday next week|in a week"),
  "2027-01-13": list("下下周三|两周后|两个星期内|in two weeks"),
  "2027-01-31": list("下个月底|1月底|end of next month|end of January"),
  "2027-02-28": list("2月底|二月最后一天"),
};

/** The first three times of each. */
export const REPEATS: Record<string, string[]> = {
  "01-01 15:00, 01-15 15:00, 01-29 15:00": list(
    "每两周的周五下午3点|每两周周五15:00|隔周五下午3点|双周周五 15:00|every other Friday at 3pm|every 2 weeks on Friday at 3pm",
  ),
  "01-04 09:00, 01-18 09:00, 02-01 09:00": list(
    "每两周周一9点|每2周的周一 9:00|每隔一周的周一上午9点|biweekly on Monday at 9am",
  ),
  "12-31 09:00, 01-14 09:00, 01-28 09:00": list("每两周 9:00|每两周一次，9点|every two weeks at 9am"),
  "12-31 09:00, 01-03 09:00, 01-06 09:00": list("每3天 9:00|every three days at 9am"),
  "01-04 10:00, 02-01 10:00, 03-01 10:00": list(
    "每月第一个周一 10:00|每个月的第一个星期一上午10点|the first Monday of every month at 10am",
  ),
  "01-29 17:00, 02-26 17:00, 03-26 17:00": list("每月最后一个周五下午5点|last Friday of each month at 5pm"),
  "12-31 09:00, 01-04 09:00, 01-05 09:00": list("工作日 9:00|every working day at 9am"),
};

/** By the refusal that each gets. */
export const HALF_UNDERSTOOD: Record<string, string[]> = {
  when_ambiguous_hour: list("明天3点|周五两点半|tomorrow at 3"),
  moment_no_time: list("明天下午|明早|今晚|tomorrow morning"),
  moment_no_day: list("下周|下个月|月初|周末|春节前|过几天|next week|1/5"),
  moment_two_days: list("1月5日（周三）|明天周五"),
  usage_no_such_day: list("2月30日|13月1日|2027-02-29|Feb 30"),
  usage_bad_time: list("|随便|每天9点|明天25点|明天上午9点到11点|周四或周五|明天9点 UTC|农历1月5日|明天10点开会|soon"),
};
