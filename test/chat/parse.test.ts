import fc from "fast-check";
import { expect, test } from "vitest";
import { handlers } from "../../handlers/index.ts";
import { withNames, withoutBot } from "../../src/chat/mentions.ts";
import { parseCommand, takeRef } from "../../src/chat/parse.ts";
import { readVerdict } from "../../src/chat/verdict-words.ts";

function parsed(text: string) {
  const result = parseCommand(text, handlers.commands);
  return result.kind === "command" ? [result.command.name, result.args] : [result.kind];
}

test.for([
  ["/write 产品介绍", "write", "产品介绍"],
  ["／Ｗｒｉｔｅ　产品介绍（ＡＢ）", "write", "产品介绍（ＡＢ）"],
  ["/WRITE：第一行\n  第二行", "write", "第一行\n  第二行"],
  ["/write产品介绍", "write", "产品介绍"],
  ["/写产品介绍", "write", "产品介绍"],
  ["写 产品介绍", "write", "产品介绍"],
  ["看板", "board", ""],
  ["show t-12", "show", "t-12"],
  ["写得不错", "prose"],
  ["show me how", "prose"],
  ["/writer x", "unknown"],
])("%j reads as %s", ([text, ...expected]) => {
  expect(parsed(text as string)).toEqual(expected);
});

test("a task's id is read however it is typed, and only when whole", () => {
  for (const typed of ["T12", "t12", "T-12", "#12", "Ｔ１２", "＃１２"]) {
    expect(takeRef(`${typed}：太长`)).toEqual({ ref: { kind: "task", id: 12 }, rest: "太长" });
  }
  expect(takeRef("T12x 太长").ref).toBeUndefined();
});

test("mentions are matched by their whole number", () => {
  const mentions = [
    { key: "@_user_1", id: "ou_bot", name: "Bot" },
    { key: "@_user_10", id: "ou_ten", name: "十号" },
  ];
  const { text } = withoutBot({ text: "问 @_user_10 @_user_12026 年", mentions }, { openId: "ou_bot", name: "Bot" });
  expect(withNames(text, mentions)).toBe("问 @十号 2026 年");
});

// The phrasings below are model-written.
const APPROVALS = [
  "通过",
  "通过。",
  "通过！👍",
  "审核通过",
  "通过了",
  "同意",
  "可以发",
  "没问题",
  "T3 通过",
  "通过T3",
  "Approve",
  "approved.",
  "LGTM",
  "approve #3",
];
const NOT_APPROVALS = [
  ...["没问题吧", "可以吧", "退回政策那段写得不错", "不通过也没关系", "不同意"],
  ...[
    "通过？",
    "通过吗",
    "通过了吗",
    "通过…",
    "通过。。。",
    "通过，但改下标题",
    "通过邮件发我",
    "通过不了",
    "没通过",
    "先别通过",
  ],
  ...[
    "老板同意就通过",
    "可以吗",
    "可以再短点",
    "同意他的看法",
    "通过 T3 T4",
    "T3 通过 T4",
    "好的",
    "ok",
    "not approved",
  ],
  ...["approve?", "approve if legal agrees", "approved, but shorten it", "don't approve", "acceptable"],
  ...["驳回了吗", "驳回？", "不通过的话会怎样", "驳回是什么意思", "rejection is fine"],
];
const REJECTIONS = [
  ["驳回：要写上价格", "要写上价格"],
  ["驳回要写上价格", "要写上价格"],
  ["驳回 T3 价格呢？", "价格呢？"],
  ["T3 不通过，太长", "太长"],
  ["驳回吧，重写", "重写"],
  ["Reject: too long\n\n- cut the intro", "too long\n\n- cut the intro"],
  ["驳回。", ""],
  ["驳回一下", ""],
  ["打回去", ""],
  ["不通过审核", ""],
  ["驳回：#1 标题太长", "#1 标题太长"],
  ["驳回：P2 的图不对", "P2 的图不对"],
  ["驳回：T3航站楼写错了", "T3航站楼写错了"],
  ["驳回：T3 太长", "太长"],
  ["驳回了", ""],
];

test.for(APPROVALS)("%j approves", (text) => {
  expect(readVerdict(text)?.decision).toBe("approve");
});

test.for(NOT_APPROVALS)("%j decides nothing", (text) => {
  expect(readVerdict(text)?.decision ?? "unsure").toBe("unsure");
});

test.for(REJECTIONS)("%j rejects with the reason %j", ([text, reason]) => {
  expect(readVerdict(text as string)).toMatchObject({ decision: "reject", reason });
});

test("no word before or after 通过 leaves it an approval", () => {
  const word = fc.stringMatching(/^[a-z不但如果再先还？?]{1,6}$/);
  const phrase = fc.tuple(word, fc.constantFrom("", " ", "，"), fc.boolean());
  fc.assert(
    fc.property(
      phrase,
      ([extra, gap, isBefore]) =>
        readVerdict(isBefore ? `${extra}${gap}通过` : `通过${gap}${extra}`)?.decision !== "approve",
    ),
    { seed: 1, numRuns: 500 },
  );
});
