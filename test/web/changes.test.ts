import { Document, Packer, Paragraph, TextRun } from "docx";
import iconv from "iconv-lite";
import { expect, onTestFinished, test } from "vitest";
import { replaceWork } from "../../src/board/review/tweaks.ts";
import { completeRun } from "../../src/board/runs/complete.ts";
import { changedFiles } from "../../src/documents/compare/compare.ts";
import { AGENT, fileOf, REQUESTER, workOf } from "../board/open-board.ts";
import { tempFolder } from "../support/temp.ts";
import { openSite } from "./board-site.ts";

type Contents = Record<string, string | Buffer>;

/** Returns how to get the page of a task that an agent handed in, and that a person then replaced. */
async function setUp() {
  const { add, board, claim, html } = await openSite(tempFolder());
  onTestFinished(() => board.store.close());
  const work = (id: number, contents: Contents) => ({
    ...workOf(id, "好了"),
    files: Object.entries(contents).map(([name, content]) => board.files.put(name, Buffer.from(content))),
  });
  async function pageOf(first: Contents, own?: Contents) {
    const id = add("稿件");
    completeRun(board, AGENT, claim(id).id, work(id, first));
    if (own) replaceWork(board, REQUESTER, id, work(id, own));
    return html(`/board/task/T${id}`);
  }
  return { pageOf, html };
}

const within = (page: string, tag: string) =>
  [...page.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, "gs"))].map(([, inner]) => inner as string);
const word = (text: string, size = 24) =>
  Packer.toBuffer(
    new Document({ sections: [{ children: [new Paragraph({ children: [new TextRun({ text, size })] })] }] }),
  );

test("a colleague's Word file is compared by word with what it replaces, whatever its name", async () => {
  const { pageOf } = await setUp();
  const [draft, own] = [await word("我们明天发布产品。"), await word("我们今天发布产品。")];
  const drafts: Contents[] = [{ "方案.docx": draft }, { "方案.md": "我们明天发布产品。" }];
  for (const first of drafts) {
    const page = await pageOf(first, { "方案-小王改.docx": own });
    expect([within(page, "del"), within(page, "ins")]).toEqual([["明天"], ["今天"]]);
  }
  expect(await pageOf({ "a.docx": draft }, { "a.docx": await word("我们明天发布产品。", 32) })).toContain(
    "the same words",
  );
  expect(await pageOf({ "a.docx": draft }, { "a.docx": "PK\x03\x04坏了" })).toContain("not compared by word");
}, 120_000);

test("every changed file has a diff, on this page or the next", async () => {
  const { pageOf, html } = await setUp();
  const numbers = Array.from({ length: 45 }, (_, at) => at);
  const files = (mark: string) => Object.fromEntries(numbers.map((at) => [`${at}.txt`, `x ${mark}${at}`]));
  const seen: string[] = [];
  let page: string | undefined = await pageOf(files("old"), files("new"));
  while (page) {
    seen.push(...within(page, "ins"));
    const next: string | undefined = /href="([^"#]+)[^"]*">Next page/.exec(page)?.[1];
    page = next && (await html(next));
  }
  expect(seen).toEqual(numbers.map((at) => `new${at}`));
});

test.each([
  ["a.md a.docx", "a-改.docx", "a.docx>a-改.docx a.md>"],
  ["a.md b.md", "b.docx a.docx", "b.md>b.docx a.md>a.docx"],
  ["a.md b.md", "c.md", ">c.md a.md> b.md>"],
  ["a.md", "a.png", ">a.png a.md>"],
  ["a.md", "a.md b.md", ">b.md"],
])("%s replaced by %s pairs as %s", (before, after, pairs) => {
  const files = (names: string) => names.split(" ").map((name) => fileOf(name, name));
  const found = changedFiles(files(before), files(after)).map(
    ({ old, now }) => `${old?.name ?? ""}>${now?.name ?? ""}`,
  );
  expect(found.join(" ")).toBe(pairs);
});

test("a CSV is a table however it was saved, says when it is not whole, and stays text if its quotes are broken", async () => {
  const { pageOf } = await setUp();
  const cells = async (content: string | Buffer) =>
    within(await pageOf({ "销量.csv": content }), "tr").map((row) => within(row, "t[hd]"));
  const csv = '地区,销售额,备注\r\n华东,"1,200","含税\n<待核对>"\r\n华南,007,,多一格\r\n';
  const rows = [
    ["地区", "销售额", "备注"],
    ["华东", "1,200", "含税\n&lt;待核对&gt;"],
    ["华南", "007", "", "多一格"],
  ];
  for (const saved of [csv, `\ufeff${csv}`, iconv.encode(csv, "gbk")]) expect(await cells(saved)).toEqual(rows);
  for (const mark of [";", "\t"])
    expect(await cells(`a${mark}b\n1,5${mark}2\n`)).toEqual([
      ["a", "b"],
      ["1,5", "2"],
    ]);
  const long = await pageOf({ "a.csv": "1,2\n".repeat(201) });
  expect([within(long, "tr").length, /only the (start|beginning)/i.test(long)]).toEqual([200, true]);
  expect(within(await pageOf({ "a.csv": 'a,"b\n1,2' }), "pre")).toEqual(["a,&quot;b\n1,2"]);
});
