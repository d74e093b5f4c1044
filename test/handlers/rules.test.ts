import { expect, test } from "vitest";
import { handlers } from "../../handlers/index.ts";
import { intentOf } from "../../handlers/replies/rules.ts";
import { isAcknowledgement, isGoAhead } from "../../src/chat/language/vocabulary.ts";

// Every sentence here is model-written and model-labelled.

const asked = (kind: string, ref: string, isQuoted = false, more = {}) => ({
  asked: [{ kind, ref, isQuoted, people: [], requestId: 1, isPaused: false, row: {}, ...more }],
});
const MINE = { reviews: [{ isMine: true }] };
const AT = { isAddressed: true };
const under = (about: string, more = {}) => ({ quotes: "us", about, ...more });

const SITUATIONS = {
  "in the group": {},
  "in the group, a review waiting": MINE,
  "to the bot": AT,
  "to the bot, a review waiting": { ...AT, ...MINE },
  "to the bot, a question open": { ...AT, ...asked("question", "T1") },
  "to the bot, a question of a paused plan open": { ...AT, ...asked("question", "T1", false, { isPaused: true }) },
  "to the bot, a question and a review open": { ...AT, ...MINE, ...asked("question", "T2") },
  "to the bot, after a draft": { ...AT, ...asked("draft", "P1") },
  "to the bot, asked whether to start": { ...AT, ...asked("start", "P1") },
  "to the bot, asked for a reason": { ...AT, ...MINE, ...asked("reason", "T1") },
  "to the bot, asked which": { ...AT, ...MINE, ...asked("choice", "") },
  "to the bot, after its question": { ...AT, ...MINE, followsQuestion: true },
  "under a review": under("task", { ...MINE, quotesVersion: true, ...asked("review", "T1", true) }),
  "under a delivery": under("task", { quotesVersion: true }),
  "under a question": under("task", asked("question", "T1", true)),
  "under an assignment": under("task", asked("assignment", "T1", true)),
  "under three rejections": under("task", asked("rejections", "T1", true)),
  "under a blocker": under("plan", asked("blocker", "P1", true)),
  "under a draft": under("plan", asked("draft", "P1", true)),
  "under the planner's question": under("conversation", asked("planner_question", "", true)),
  "under a schedule's notice": { quotes: "us", schedule: { id: 1, hasWork: false } },
  "under a colleague's file": { quotes: "other", namesOurTask: true },
  "in a review's thread": { about: "task", ...MINE },
};

/** For each situation: what is said, and then what it means. 📎 is a file. */
const TABLE: Record<keyof typeof SITUATIONS, string> = {
  "in the group":
    "午饭吃什么→silence | 写 周报→silence | /deploy→silence | /board→/board | 、看板→silence | 📎→silence",
  "in the group, a review waiting": "通过→stray_verdict | 可以→silence | 改 标题→silence",
  "to the bot": `写 周报→/write 周报 | 写一篇周报→words | /wirte→unknown_command | 看板→/board | →hint | 📎→hint | 多谢→silence
    好的→silence | 是的→words | 暂停→/pause | 暂停一下→words | 取消→words | 取消 T1→/cancel T1 | 取消 T1 的第二段→words
    记住以后都用简体→words | 用 T1 v2→/restore 用 T1 v2 | 停止 S1→/every S1 pause | /cancel S1→/every S1 remove
    create a plan for a launch→/plan a launch | resume the open plan→/resume | 开始 P1 吧→/start P1 | 通过→verdict | 可以→words
    算了→words | 18:00→words`,
  "to the bot, a review waiting": `通过→verdict | 可以→verdict | 通过，但是标题要改→verdict | 驳回 太长→verdict | 收到→silence
    可以帮我写一篇周报吗→words | 可以，再写一篇周报→words | 通过邮件发我→words | 驳回是什么意思→words | 发吧→words
    改 标题短一点→/revise 标题短一点 | 改标题短一点→words`,
  "to the bot, a question open": `红色→words | 帮我写个通知→words | 收到→silence | 好的→words | 继续→/answer T1 继续 | 算了→never_mind
    改 按 29 元写→words | 回答 红色→/answer 红色 | 拒绝，太贵了→words | 📎→hint`,
  "to the bot, a question of a paused plan open": "继续→/resume",
  "to the bot, a question and a review open": "可以→words | 通过→verdict | 改 标题→/revise 标题",
  "to the bot, after a draft": `好的，开始吧→/start P1 | 好的→ask_to_start | 收到→silence | 再加一步配图→words | 先别开始→words
    算了→never_mind`,
  "to the bot, asked whether to start": "是的→/start P1 | 好→/start P1 | 等一下→words",
  "to the bot, asked for a reason": "要写上价格→words | 再写一篇招聘启事→words | 点错了→never_mind | 驳回 太长→verdict",
  "to the bot, asked which": "T2→choice | T2？→words | T2 怎么样了→words",
  "to the bot, after its question": "好的→words | 可以→words | 多谢→silence | 通过→verdict",
  "under a review": `通过→verdict | 可以→verdict | 可以，但是太长→verdict | 好的→remark | 收到→remark | 标题太长了→words
    设计 太素了→words | 改 标题→/revise 标题 | 定稿了吗→words | 用 v1→/restore 用 v1 | 📎→remark | @_user_2 你看看→silence
    转审给@_user_2→/delegate @_user_2 | 取消→/cancel | 暂停→words`,
  "under a delivery": "做成 PPT→words | 这个数怎么算的？→words | 谢谢！→silence | 驳回：价格错了→verdict",
  "under a question": `收到→silence | 多谢→silence | 感谢→silence | 謝謝→silence | thank you→silence | 稍等，我问一下老板→words
    算了→never_mind | 通过→words | 补充：29 元→words | 📎→/answer T1`,
  "under an assignment":
    "好的→silence | 好的，已订好 301→words | 我做不了→words | 交稿 301→/submit 301 | 📎→/submit T1",
  "under three rejections": "通过→/accept T1 | 换个写法→words",
  "under a blocker": "继续→/answer P1 继续 | 多谢→silence | 辛苦了→silence | 知道了→silence | 先别动→words",
  "under a draft": "开始→/start | 通过→ask_to_start | 谢谢你→silence | 节奏改成每天9点→words",
  "under the planner's question": "开始→words | 取消→never_mind | 好的→words | 📎→words",
  "under a schedule's notice": "暂停→/every S1 pause | 改成十点→words",
  "under a colleague's file": "定稿 T1→/replace T1 | 定稿 T1 了吗？→silence | 不错→silence",
  "in a review's thread": "通过→verdict | 可以→remark | 我下午再看→silence | 📎→remark | 改 标题→/revise 标题",
};

const ROWS = Object.entries(TABLE).flatMap(([where, rows]) =>
  rows.split(/\s*[|\n]\s*/).map((row) => [where, ...row.split("→")]),
);

test.for(ROWS)("%s, %j means %s", ([where, said, meaning]) => {
  const content = said === "📎" ? { text: "", carries: "file" } : { text: said };
  const intent = intentOf({ asked: [], reviews: [], ...SITUATIONS[where], ...content }, handlers.commands);
  expect(intent.kind === "command" ? `/${intent.command.name} ${intent.args}`.trim() : intent.kind).toBe(meaning);
});

test("only a plain go-ahead is one", () => {
  const plain = ["好的，开始吧", "可以开始了", "那就开始执行", "OK, go ahead!"];
  const other = ["可以开始了吗", "先别开始", "不要开始", "明天再开始", "开始之前加一步", "don't start", "好的"];
  expect([...plain, ...other].filter(isGoAhead)).toEqual(plain);
});

test("an acknowledgement is one only when it stands alone", () => {
  const bare = ["收到，谢谢！", "好的好的", "OK thanks"];
  expect([...bare, "收到，但是太长", "谢谢，再写一篇", "好的？", ""].filter(isAcknowledgement)).toEqual(bare);
});

test.for([
  ["approve", "T1", "offer"],
  ["accept", "T1", "offer"],
  ["start", "P1", "offer"],
  ["cancel", "T1", "offer"],
  ["forget", "R1", "offer"],
  ["delegate", "T1 @_user_1", "offer"],
  ["reviewers", "off", "offer"],
  ["reviewers", "", "run"],
  ["budget", "T1 追加", "offer"],
  ["budget", "50万", "offer"],
  ["budget", "T1", "run"],
  ["history", "ON", "offer"],
  ["history", "off", "run"],
  ["every", "S1 删除", "offer"],
  ["every", "免审 S1。", "offer"],
  ["every", "删除", "offer"],
  ["every", "S1 暂停", "run"],
  ["every", "每天 9:00 /write 日报", "run"],
  ...["approve", "ＡＰＰＲＯＶＥ", "cancel", "archive", "promote", "start", "unblock", "schedule", "budget"].map(
    (verb) => ["kanban", `${verb} T1`, "offer"],
  ),
  ["kanban", "block T1", "run"],
  ["admin", "CODE", "never"],
])("in words, /%s %s is the planner's to %s", ([name, args, expected]) => {
  const { inWords } = handlers.commands.find((command) => command.name === name);
  expect(typeof inWords === "function" ? inWords(args) : inWords).toBe(expected);
});
