import { expect, test } from "vitest";
import { formatTime } from "../../src/base/time.ts";
import { readDone } from "../../src/chat/language/vocabulary.ts";
import { chaseStep } from "../../src/chat/todos/hours.ts";
import { todosIn } from "../../src/chat/todos/minutes.ts";
import { leadingName, membersCalled } from "../../src/chat/todos/names.ts";

const MEMBERS = ["王小川", "王芳", "赵敏", "周建国", "陈立", "Leo Chen (Sales)", "Leon", "张伟", "张伟"].map(
  (name, at) => ({ id: `ou_${at}`, name }),
);

test.for([
  ["赵敏", ["赵敏"]],
  ["小川", ["王小川"]],
  ["老周", ["周建国"]],
  ["陈总", ["陈立"]],
  ["敏姐", ["赵敏"]],
  ["ｌｅｏ", ["Leo Chen (Sales)"]],
  ["小王", ["王小川", "王芳"]],
  ["张伟", ["张伟", "张伟"]],
  ["赵明", []],
  ["市场部", []],
] as const)("%s may be %j", ([typed, names]) => {
  expect(membersCalled(typed, MEMBERS).map(({ name }) => name)).toEqual(names);
});

test.for([
  ["赵敏周五交稿", "赵敏"],
  ["小王 交稿", "小王"],
  ["@小王交稿", "小王"],
  ["小王子读书会", undefined],
  ["王芳的合同归档", undefined],
  ["Leonardo's visa", undefined],
])("%s is for %s", ([text = "", name]) => {
  expect(leadingName(text.replace("@", ""), MEMBERS, text.startsWith("@"))).toBe(name);
});

test.for([
  ["搞定了！", ""],
  ["Ｔ５ 做完了", "t5"],
  ["完成 T5、T6", "t5、t6"],
  ["done", ""],
  ["完成了吗", undefined],
  ["完成了？", undefined],
  ["还没做完", undefined],
  ["完成一半", undefined],
])("%s closes %j", ([text, ids]) => expect(readDone(text as string)).toBe(ids));

test.for([
  [
    "## 待办\n|序号|事项|责任人|开始时间|完成时间|\n|-|-|-|-|-|\n|1|订货|**老周**|周一|~~周三~~周五|",
    ["老周 订货 周五"],
  ],
  ["| Owner | Action item | Due |\n|-|-|-|\n| Leo | Call | |\n| Ann | Mail | done |", ["Leo Call "]],
  ["**行动项**\n\n- [ ] 赵敏：给名单\n- [x] 老周：下单\n\n## 未决\n\n- 直播：再议", ["赵敏 给名单 "]],
  ["# 纪要与待办\n\n## 结论\n\n- 价格：278", []],
  ["## 排期\n|负责人|内容|\n|-|-|\n|赵敏|直播|", []],
] as const)("the to-dos in %j", ([markdown, todos]) => {
  expect(todosIn(markdown).map(({ who, text, when = "" }) => `${who} ${text} ${when}`)).toEqual(todos);
});

// Given, due, nudged, and told to be late. 2 March 2026 is a Monday, and 1 to 5 May are days off.
test.for([
  ["03-02 10:00", "03-04 18:00", "03-04 09:00", "03-05 09:00"],
  ["03-02 10:00", "03-04 09:30", "03-03 17:00", "03-04 09:30"],
  ["03-02 10:00", "03-02 15:00", "03-02 14:00", "03-02 15:00"],
  ["03-02 10:00", "03-02 10:30", undefined, "03-02 10:30"],
  ["03-02 10:00", "03-06 18:00", "03-06 09:00", "03-09 09:00"],
  ["04-27 10:00", "05-03 18:00", "04-30 17:00", "05-06 09:00"],
])("given %s and due %s, it is nudged %s and called late %s", (times) => {
  const [since, due] = times.map((time) => Date.parse(`2026-${time?.replace(" ", "T")}+08:00`)) as [number, number];
  const hours = { timeZone: "Asia/Shanghai", from: "09:00", until: "18:00", holidays: [], workdays: [] };
  const said: Record<string, string> = {};
  for (let now = since, looks = 0; !said.late && looks < 10; looks++) {
    const { say, next } = chaseStep(due, { since, isNudged: "soon" in said }, now, hours);
    if (say) said[say] = formatTime(now, hours.timeZone).slice(5);
    now = next;
  }
  expect([said.soon, said.late]).toEqual(times.slice(2));
});
