import { expect, test } from "vitest";
import { documentLinks } from "../../src/chat/cloud-docs/document-links.ts";
import { startWorld, until, type World } from "../support/world.ts";

const SECRET = { title: "裁员名单", markdown: "# 机密" };
const BRIEF = { title: "选题/简报", markdown: "# 简报\n\n写给新用户。" };
const UNPROVEN = "无法确认你本人";

function inputs({ store }: World) {
  return store.values("SELECT name FROM attachments ORDER BY id");
}

test("links are found however they are pasted, and only Feishu's", () => {
  const token = "B4EPdAYx8oi8HRxgPQQbM15UcBf";
  const found = (text: string, domain = "feishu") =>
    documentLinks(text, domain).map((link) => `${link.kind} ${link.token}`);
  for (const host of ["a.feishu.cn", "a.sg.larksuite.com", "A.Larkoffice.com"]) {
    const url = `https://${host}/docx/${token}`;
    for (const text of [url, `[简报](${url})`, `${url}?from=x#part`, `按${url}，写一篇`, `（${url}）${url}写`])
      expect(found(text), text).toEqual([`docx ${token}`]);
  }
  expect(found(`https://docs.corp.example/wiki/${token}`, "https://open.corp.example")).toEqual([`wiki ${token}`]);
  for (const host of ["notfeishu.cn", "feishu.cn.example", "feishu.cn@example.com", "docs.corp.example"])
    expect(found(`https://${host}/docx/${token}`), host).toEqual([]);
});

test("a document or wiki page, linked or quoted, is the task's input", async () => {
  const world = await startWorld({
    script: ({ step, isReview, brief }) =>
      step === 0 && !isReview && brief.includes("选题_简报.md")
        ? { calls: [["read_file", { path: /\S*选题_简报\.md/.exec(brief)?.[0] }]] }
        : undefined,
  });
  const { feishu, requester: owner } = world;
  const { url } = feishu.addDocument({ ...BRIEF, owner });
  const page = feishu.addDocument({ ...BRIEF, owner, inWiki: true });
  const quote = await world.say(`参考 ${url} 和 ${page.url}`, { from: world.colleague });
  await world.ask(`@bot /write 按${url}?from=copy，写一篇`, { quote });
  expect(inputs(world)).toEqual(["选题_简报.md", "选题_简报 (2).md"]);
  await until(() => world.model.requests.some(({ lastResult }) => lastResult.includes("写给新用户")));
  await world.ask(`@bot 看看 ${page.url} 能做点什么`);
  expect(inputs(world)).toHaveLength(3);
});

test("a document is read only for someone whose own access is proved", async () => {
  const world = await startWorld({ config: { limits: { commands_per_minute: 100 }, access: { other_tenants: true } } });
  const { feishu, requester, colleague: owner } = world;
  const outsider = feishu.addPerson("客户", "outsider");
  const [shared, left] = [feishu.addGroup(), feishu.addGroup()];
  feishu.leave(left, requester);
  feishu.limits.itemsPerPage = 1;
  const refused = [
    [{}, requester],
    [{ inWiki: true }, requester],
    [{ sharedWith: [left] }, requester],
    [{ sharedWith: [requester], listedTo: "owner" as const }, requester],
    [{ linkSharing: "tenant_readable" as const, sharedWith: [feishu.group] }, outsider],
  ] as const;
  for (const [access, from] of refused) {
    const sharedWith = "sharedWith" in access ? [...access.sharedWith] : [];
    const { url } = feishu.addDocument({ ...SECRET, owner, ...access, sharedWith });
    expect(await world.ask(`@bot /write ${url}`, { from })).toContain(UNPROVEN);
  }
  expect(feishu.calls.filter(({ name }) => name === "getContent")).toEqual([]);
  expect(JSON.stringify(feishu.messages())).not.toContain(SECRET.title);
  expect(world.status()).toBeUndefined();

  const proofs = [
    { sharedWith: [requester] },
    { sharedWith: [requester], inWiki: true },
    { sharedWith: [feishu.group] },
    { sharedWith: [left, shared] },
    { linkSharing: "tenant_readable" as const, listedTo: "owner" as const },
    { sharedWith: [requester], inWiki: true, isPageOnly: true },
  ];
  for (const [at, access] of proofs.entries())
    await world.ask(`@bot /write ${feishu.addDocument({ ...BRIEF, title: `${at}`, owner, ...access }).url}`);
  expect(inputs(world)).toEqual(["0.md", "1.md", "2.md", "3.md", "4.md", "5.md"]);
});

test("each unreadable link is explained, and nothing starts", async () => {
  const world = await startWorld({ config: { limits: { commands_per_minute: 100 } } });
  const { feishu, requester, colleague } = world;
  const link = (options = {}) => feishu.addDocument({ ...SECRET, owner: requester, ...options }).url;
  const causes = [
    [link({ botCanRead: false }), "我打不开"],
    [link({ botCanRead: false, inWiki: true }), "我打不开"],
    [link({ type: "mindnote" }), "下载为 Excel"],
    [link({ type: "mindnote", inWiki: true }), "下载为 Excel"],
    [link({ markdown: "长".repeat(4_000_000) }), "太大"],
    [link({ markdown: "\n" }), "没有文字"],
    [Array.from({ length: 6 }, () => link()).join(" "), "最多读取 5 篇"],
  ];
  for (const [text, words] of causes) expect(await world.ask(`@bot /write ${text}`)).toContain(words);
  const needs = {
    "docs:document.content:read": link(),
    "drive:drive.metadata:readonly": link(),
    "docs:document:export": link({ type: "sheet" }),
    "wiki:node:read": link({ inWiki: true }),
    "docs:permission.member:retrieve": link({ owner: colleague, sharedWith: [requester] }),
    "docs:permission.setting:read": link({ owner: colleague, linkSharing: "tenant_readable" }),
  };
  for (const [scope, url] of Object.entries(needs)) {
    feishu.scopes.delete(scope);
    expect(await world.ask(`@bot /write ${url}`)).toMatch(new RegExp(`缺少.*${scope}`, "s"));
    feishu.scopes.add(scope);
  }
  const mend = feishu.intercept(({ name }) => (name === "getContent" ? { code: 2889901 } : undefined));
  expect(await world.ask(`@bot /write ${link()}`)).toContain("2889901");
  mend();
  expect(world.status()).toBeUndefined();
  expect(JSON.stringify(feishu.messages())).not.toContain(SECRET.title);

  let drops = 1;
  feishu.intercept(({ name }) => (name === "getContent" && drops-- > 0 ? { drop: true } : undefined));
  await world.ask(`@bot /write ${link()}`);
  expect(inputs(world)).toEqual(["裁员名单.md"]);
});

test("a Sheet or Base is exported under the same check, and afresh for a schedule", async () => {
  const world = await startWorld({ config: { plans: { resume_cron: "* * * * * *" } } });
  const { feishu, store, colleague: owner } = world;
  const add = (options) => feishu.addDocument({ title: "销售", markdown: "", workbook: btoa("1"), owner, ...options });
  expect(await world.ask(`@bot /write ${add({ type: "sheet" }).url}`)).toContain(UNPROVEN);
  expect(feishu.calls.filter(({ name }) => name === "startExport")).toEqual([]);
  const sharedWith = [world.requester];
  await world.ask(`@bot /write ${add({ type: "bitable", inWiki: true, sharedWith }).url}`);
  expect(inputs(world)).toEqual(["销售.xlsx"]);
  const sheet = add({ type: "sheet", sharedWith });
  await world.ask(`@bot /every 每天 9:00 /write ${sheet.url}`);
  feishu.changeDocument(sheet, { workbook: btoa("123") });
  store.run("UPDATE schedules SET next_at = ?", Date.now());
  await until(() => inputs(world).length === 2);
  expect(store.values("SELECT size FROM attachments ORDER BY id")).toEqual([1, 3]);
});

test("a file that cannot be read is named before work starts, and only the coder goes on", async () => {
  const world = await startWorld();
  const quote = await world.feishu.attach({
    from: world.requester,
    name: "合同.docx",
    bytes: Buffer.from("PK\x03\x04"),
  });
  expect(await world.ask("@bot /write 总结一下", { quote })).toMatch(/还没有开始.*合同.docx 已损坏/s);
  expect(world.status()).toBeUndefined();
  await world.ask("@bot /code 查查为什么打不开", { quote });
  await until(() => JSON.stringify(world.feishu.messages()).includes("以下文件我读不了"));
  expect(inputs(world)).toEqual(["合同.docx"]);
});

test("a schedule reads its document afresh, as its owner", async () => {
  const world = await startWorld({ config: { plans: { resume_cron: "* * * * * *" } } });
  const { feishu, store } = world;
  const document = feishu.addDocument({ ...BRIEF, owner: world.colleague, sharedWith: [feishu.group] });
  await world.ask(`@bot /every 每天 9:00 /write ${document.url}`);
  const fire = () => store.run("UPDATE schedules SET next_at = ?", Date.now());
  feishu.changeDocument(document, { title: "今天的简报" });
  fire();
  await world.click(await world.review(), "通过");
  await world.message("已交付");
  expect(inputs(world)).toEqual(["今天的简报.md"]);
  feishu.leave(feishu.group, world.requester);
  fire();
  await world.message(UNPROVEN);
  expect(world.status(2)).toBeUndefined();
});
