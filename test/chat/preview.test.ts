import fc from "fast-check";
import { expect, test } from "vitest";
import { fitMarkdown, fitPlain } from "../../src/chat/cards/markdown.ts";
import { readMarkdown } from "../../src/playground/content/markdown.ts";
import { DEFAULT_SWITCHES } from "../../src/playground/tenant/settings.ts";
import type { Tenant } from "../../src/playground/tenant/tenant.ts";

// The playground draws a card with another parser than the one that the product reads with.

type Drawn = string | { kind: string; children?: Drawn[]; start?: number; href?: string };

/** What a reader sees: list numbers as counted, struck words in ⟦⟧, and each link's address in ‹›. */
function seen(markdown: string): string {
  const text = (node: Drawn): string => {
    if (typeof node === "string") return node;
    const inside = (node.children ?? []).map(text);
    if (node.kind === "ol") return inside.map((item, at) => `${(node.start ?? 1) + at}. ${item}`).join("");
    if (node.kind === "del") return `⟦${inside.join("")}⟧`;
    if (node.kind === "link") return `${inside.join("")}‹${node.href}›`;
    return inside.join("") + (/^(strong|em|code)$/.test(node.kind) ? "" : " ");
  };
  const nodes = readMarkdown({ switches: DEFAULT_SWITCHES } as Tenant, markdown) as Drawn[];
  return nodes.map(text).join("").replace(/\s+/g, " ").trim();
}

const room = (bytes = 11_000) => ({ bytes, tables: 1 });

test.each([
  ["交期 3~5 天，单价 100~200 元", "交期 3~5 天，单价 100~200 元"],
  ["30*40*50 cm", "30*40*50 cm"],
  ["|品名|价|\n|-|-|\n|甲|1|不含税|", "品名 价 甲 1 不含税"],
  ['[报价](https://a.cn "仅限三月")', "报价‹https://a.cn/› (仅限三月)"],
  ["1. 甲\n3. 乙\n7. 丙", "1. 甲 3. 乙 7. 丙"],
  ["见https://a.cn/x了解详情", "见https://a.cn/x‹https://a.cn/x›了解详情"],
  ["[表](https://a.cn/?a=1&region=2&copy=3)", "表‹https://a.cn/?a=1&%72egion=2&%63opy=3›"],
  ["原价~~¥200~~现价**¥100**元", "原价 ⟦¥200⟧现价 ¥100元"],
  ["[附件](报价.pdf)", "附件 (报价.pdf)"],
])("the Markdown %j is drawn as %j", (source, expected) => {
  const { markdown, isWhole } = fitMarkdown(source, room());
  expect([seen(markdown), isWhole]).toEqual([expected, true]);
});

test.each([
  ["1. 甲\n3. 乙\n7. 丙", "1. 甲 3. 乙 7. 丙"],
  ["# 1\n\n    a < b **c**\n---", "# 1 a < b **c** ---"],
  ["见https://a.cn/x_y了解", "见https://a.cn/x_y‹https://a.cn/x_y›了解"],
])("the plain text %j is drawn as %j", (source, expected) => {
  expect(seen(fitPlain(source, room()).markdown)).toBe(expected);
});

test("a long table is cut between rows, and a picture that the card shows leaves its text whole", () => {
  const { markdown, isWhole } = fitMarkdown(`|品名|价|\n|-|-|\n${"|甲|1000|\n".repeat(900)}`, room(500));
  expect([isWhole, seen(markdown)]).toEqual([false, expect.stringMatching(/^品名 价 (甲 1000 )+…$/)]);
  expect(fitMarkdown("![封面](图/a.png)", { ...room(), pictures: ["a.png"] }).isWhole).toBe(true);
});

/** Markdown, and what it means, built side by side so that no parser has a say in the answer. */
type Piece = { source: string; meant: string };
const piece = (source: string, meant = source): Piece => ({ source, meant });
const join = (pieces: Piece[], gap: string): Piece =>
  piece(pieces.map(({ source }) => source).join(gap), pieces.map(({ meant }) => meant).join(gap));
const some = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { minLength: 1, maxLength: 4 });

const words = some(
  fc.constantFrom(
    ..."交期,3~5天,30*40*50,长*宽*高,2**10,138****1234,a_b_c,x<y,a>b,R&D,¥1.5,50%,“引”,C#,A+,1-2,(注),[1],a:OK:b,好!,😀,List<T>,a=b,约$5,C:\\d".split(
      ",",
    ),
  ),
).map((parts) => parts.join("、"));
const span = fc.oneof(
  words.map((text) => piece(text)),
  words.map((text) => piece(`**${text}：**后`, `${text}：后`)),
  words.map((text) => piece(`前~~${text}~~后`, `前⟦${text}⟧后`)),
  words.map((text) => piece(`*斜${text}体*`, `斜${text}体`)),
  words.map((text) => piece(`\`${text}\``, text)),
  words.map((text) => piece(`[源](https://a.cn/p "${text}")`, `源‹https://a.cn/p›(${text})`)),
  fc.constantFrom(piece("见https://a.cn/a_b了解", "见https://a.cn/a_b‹https://a.cn/a_b›了解"), piece("\\*&lt;", "*<")),
);
const line = some(span).map((spans) => join(spans, "，"));
const block = fc.oneof(
  some(line).map((lines) => join(lines, "\n")),
  line.map(({ source, meant }) => piece(`## ${source}`, meant)),
  line.map(({ source, meant }) => piece(`> ${source}`, meant)),
  fc.tuple(line, line).map(([a, b]) => piece(`- ${a.source}\n  - ${b.source}`, a.meant + b.meant)),
  some(fc.tuple(fc.integer({ min: 2, max: 12 }), line)).map((items) =>
    join([piece("1. 首"), ...items.map(([number, item]) => join([piece(`${number}.`), item], " "))], "\n"),
  ),
  some(some(span)).map((rows) => {
    const cells = rows.map((row) => `|${row.map(({ source }) => source).join("|")}|`);
    return piece(["|甲|乙|", "|-|-|", ...cells].join("\n"), `甲乙${join(rows.flat(), "").meant}`);
  }),
  words.map((text) => piece(`\`\`\`\n${text}\n\`\`\``, text)),
  fc.constant(piece("[备注]: 含税")),
);

test("a card draws exactly what the file means, or says that it is partial", () => {
  const bare = (text: string) => text.replace(/[\s｜]/g, "");
  const counts = { whole: 0, partial: 0 };
  fc.assert(
    fc.property(some(block), fc.integer({ min: 200, max: 6000 }), (blocks, bytes) => {
      const { source, meant } = join(blocks, "\n\n");
      const { markdown, isWhole } = fitMarkdown(source, room(bytes));
      counts[isWhole ? "whole" : "partial"]++;
      if (isWhole) expect(bare(seen(markdown))).toBe(bare(meant));
      else expect(fitMarkdown(source, room(100_000)).isWhole).toBe(true);
    }),
    { seed: 8, numRuns: 500 },
  );
  expect(Math.min(counts.whole, counts.partial)).toBeGreaterThan(50);
});

test("however markup is jumbled, no word is lost from Markdown and no character from plain text", () => {
  const signs = '* ** ~ ~~ _ ` ``` [ ] ]( ) ]: ! < > # - 1. | |-| \\ & : " http://a.cn/ www. <br>'.split(" ");
  const jumble = fc.array(fc.constantFrom(...signs, " ", "    ", "\n", "\n\n", "字", "字", "字"), { maxLength: 30 });
  fc.assert(
    fc.property(jumble, (parts) => {
      const source = parts.map((part, at) => (part === "字" ? String.fromCodePoint(0x4e00 + at) : part)).join("");
      const { markdown, isWhole } = fitMarkdown(source, room());
      const drawn = seen(markdown);
      const isDrawn = (word: string) => drawn.includes(word) || drawn.includes(encodeURI(word));
      if (isWhole) expect((source.match(/\p{Script=Han}/gu) ?? []).filter((word) => !isDrawn(word))).toEqual([]);
      expect(seen(fitPlain(source, room()).markdown).replace(/\s|‹.*?›/g, "")).toBe(source.replace(/\s/g, ""));
    }),
    { seed: 8, numRuns: 2000 },
  );
});
