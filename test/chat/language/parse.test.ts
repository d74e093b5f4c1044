import fc from "fast-check";
import { expect, test } from "vitest";
import { handlers } from "../../../handlers/index.ts";
import { withNames, withoutBot } from "../../../src/chat/language/mentions.ts";
import { commandMeant, parseCommand, takeRef } from "../../../src/chat/language/parse.ts";
import { readVerdict } from "../../../src/chat/language/verdict-words.ts";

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
  ["/写作　产品介绍", "write", "产品介绍"],
  ["/写作：产品介绍", "write", "产品介绍"],
  ["/写作文一篇", "write", "作文一篇"],
  ["写 产品介绍", "write", "产品介绍"],
  ["看板", "board", ""],
  ["show t-12", "show", "t-12"],
  ["、調研 競品。", "research", "競品。"],
  ["/Reviewers off.", "reviewers", "off"],
  ["/retry T–3。", "retry", "T-3"],
  ["/comment T3 Too long.", "comment", "T3 Too long."],
  ["Help.", "help", ""],
  ["/plan.md 在哪", "prose"],
  ["、然后呢", "prose"],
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

test.for([
  ["/hlep", "help"],
  ["/Aprove", "approve"],
  ["/res 竞品", "research"],
  ["/writeabout cats", "write"],
  ["/status", "board"],
  ["/看版", "看板"],
  ["、掉研竞品动态", "调研"],
  ["/kubernetes", undefined],
])("%j was meant as %s", ([text, meant]) => {
  const result = parseCommand(text as string, handlers.commands);
  expect(result.kind === "unknown" && commandMeant(result.word, handlers.commands)).toBe(meant);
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
