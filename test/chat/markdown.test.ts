import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { fitMarkdown, fitPlain, wireBytes } from "../../src/chat/cards/markdown.ts";

const fit = (source: string, bytes = 5000, tables = 1) => fitMarkdown(source, { bytes, tables });

test("ordinary Markdown keeps its shape", () => {
  const source =
    "**粗体** 和 [链接](https://example.com/a?b=1)\n\n- 一\n- 二\n\n> 引用\n\n```js\na < b\n```\n\n| 甲 | 乙 |\n| --- | --- |\n| 1 | 2 |";
  expect(fit(source)).toEqual({ markdown: source, isWhole: true });
});

test("bold that ends in Chinese punctuation is still bold", () => {
  expect(marked.parseInline(fit("**结论：**可行").markdown)).toBe("<strong>结论：</strong> 可行");
});

test("tables past the card's allowance become lists, with nothing lost", () => {
  expect(fit("|甲|乙|\n|-|-|\n|1|2|", 5000, 0)).toEqual({ markdown: "- 甲 ｜ 乙\n- 1 ｜ 2", isWhole: true });
});

test("a picture or a cut makes the preview less than whole", () => {
  expect(fit("![封面](cover.png)").isWhole).toBe(false);
  expect(fit("字".repeat(2000))).toMatchObject({ isWhole: false, markdown: expect.stringMatching(/^字+ …$/) });
  expect(fit(">".repeat(4000)).markdown).toContain("&#62;");
});

test("any text fits its room, and yields no tag, picture or odd link", () => {
  const pieces = [
    "<at id=all>",
    "</at>",
    "![a](k)",
    "!",
    "[a](javascript:x)",
    "[a](https://a.cn)",
    "[r]",
    "\n[r]: k\n",
    "`",
    "```",
    "\n",
    "\n\n",
    "> ",
    "- ",
    "    ",
    "|",
    "\\",
    "*",
    "字",
    "😀",
    "<",
    "at id=all>",
    "&#60;",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, fc.integer({ min: 20, max: 2000 }), fc.boolean(), (source, bytes, isPlain) => {
      const { markdown } = (isPlain ? fitPlain : fitMarkdown)(source, { bytes, tables: 1 });
      expect(wireBytes(markdown)).toBeLessThanOrEqual(bytes + 6);
      expect(markdown).not.toMatch(/<at|\p{Cs}/u);
      void marked.walkTokens(marked.lexer(markdown), (token) => {
        expect(["image", "html"]).not.toContain(token.type);
        if (token.type === "link") expect(token.href).toMatch(/^https?:/);
      });
    }),
    { seed: 2, numRuns: 1500 },
  );
});
