import { createServer } from "node:http";
import { join } from "node:path";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { readDocument } from "../../src/documents/read/index.ts";
import { type Asked, call, forever } from "../support/model-server.ts";
import { needsChineseFont } from "../support/needs.ts";
import { writeFiles } from "../support/shell.ts";
import { startWorld, until } from "../support/world.ts";

/** A price page in GBK, a members' page, a search engine and an image model. */
async function startSite() {
  const picture = await sharp({ create: { width: 64, height: 64, channels: 3, background: "teal" } })
    .png()
    .toBuffer();
  const server = createServer((request, response) => {
    const json = (value: object) =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (request.url?.startsWith("/search"))
      json({ results: [{ title: "价格", url: `${url}/prices`, content: "每月" }] });
    else if (request.url === "/images/generations") json({ data: [{ b64_json: picture.toString("base64") }] });
    else if (request.url !== "/prices") response.writeHead(401).end();
    else
      response
        .writeHead(200, { "content-type": "text/html; charset=gbk" })
        .end(
          Buffer.concat([
            Buffer.from("<html><body><p>"),
            Buffer.from("bcdbb8f120323920d4aa", "hex"),
            Buffer.from("</p></body></html>"),
          ]),
        );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return url;
}

const COVER = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 383"><rect width="900" height="383" fill="#17337a"/>
<circle cx="770" cy="190" r="190" fill="#2b62f0"/><circle cx="770" cy="190" r="90" fill="#7fe3d0"/>
<text x="64" y="175" font-size="64" font-weight="bold" fill="#fff">云雀笔记发布会</text>
<text x="64" y="240" font-size="28" fill="#c9d8ff">团队的想法，一处记下</text></svg>`;

const DECK = {
  path: "发布会.pptx",
  slides: [
    { title: "云雀笔记发布会", subtitle: "团队的想法，一处记下" },
    {
      title: "记下来的东西，应当找得到",
      bullets: ["全文搜索覆盖附件和图片", "会议纪要自动归入项目", "离线也能写，联网后同步"],
      image: "封面.png",
    },
    {
      title: "价格比同类产品低四分之一",
      table: {
        header: ["产品", "每人每月", "存储"],
        rows: [
          ["云雀笔记", "29 元", "100 GB"],
          ["同类产品", "39 元", "50 GB"],
        ],
      },
    },
  ],
};

const article = (site: string) =>
  `# 云雀笔记发布会方案\n\n**结论：**以每人每月 29 元的价格发布（[来源](${site}/prices)）。\n\n## 议程\n\n| 时间 | 环节 |\n| --- | --- |\n| 14:00 | 产品演示 |\n| 14:40 | 现场问答 |\n\n## 准备事项\n\n1. 确认场地\n2. 邀请媒体\n\n市场份额见 ${site}/invented 和 ${site}/members。\n`;

test("fanout delivers a real PNG, PPTX and DOCX, from research on a real site", async (context) => {
  await needsChineseFont(context);
  const site = await startSite();
  const done = (summary: string, artifacts?: string[]) => ["kanban_complete", { summary, artifacts }];
  const moves = {
    T1: [
      [["web_search", { query: "笔记 价格" }]],
      [["fetch_url", { url: `${site}/prices` }]],
      [["fetch_url", { url: `${site}/members` }]],
      [["write_file", { path: "调研.md", content: "29 元" }], done("查到了价格")],
    ],
    T2: [[["render_svg", { path: "封面.png", svg: COVER }]], [["make_slides", DECK], done("封面和演示稿")]],
    T3: [
      [["write_file", { path: "方案.md", content: article(site) }], ["make_docx", { path: "方案.docx" }], done("方案")],
    ],
    T4: [[done("发布会的全套材料", ["封面.png", "发布会.pptx", "方案.docx", "方案.md"])]],
    review: [
      [["read_file", { path: "发布会.pptx" }]],
      [["read_file", { path: "封面.png" }]],
      [
        ["edit_file", { path: "方案.md", old: `\n市场份额见 ${site}/invented 和 ${site}/members。\n`, new: "" }],
        ["kanban_approve", { comment: "删了没有依据的一句" }],
      ],
      [
        ["make_docx", { path: "方案.docx" }],
        ["kanban_approve", { comment: "删了没有依据的一句" }],
      ],
    ],
  };
  const world = await startWorld({
    built: true,
    config: { search: { provider: "searxng", url: site }, fetch: { allow_private: ["127.0.0.1"] } },
    script: ({ task, isReview, step }) => ({ calls: moves[isReview ? "review" : task][step] }),
  });
  await world.say("@bot /flow 汇总 云雀笔记发布会");
  const card = await world.review("P1");
  await world.say("通过", { quote: card });
  await world.message("已交付");

  const asked = (task: string, step: number, isReview = false) =>
    world.model.requests.find((one) => one.task === task && one.step === step && one.isReview === isReview) as Asked;
  expect([1, 2, 3].map((step) => asked("T1", step).lastResult)).toEqual(
    [`${site}/prices`, "价格 29 元", "UNREAD (login)"].map((words) => expect.stringContaining(words)),
  );
  expect(world.comments(1)[0]).toContain(`没能读到，其内容未经核实：\n- ${site}/members (需要登录)`);
  expect(asked("T4", 0, true).brief).toContain(
    `rests on them\n- ${site}/invented (never fetched or found)\n- ${site}/members (could not be read: login)\n\n`,
  );
  expect(asked("T4", 1, true).lastResult).toContain("全文搜索覆盖附件和图片");
  expect(JSON.stringify(asked("T4", 2, true).messages.at(-1))).toContain("data:image/");
  expect(asked("T4", 3, true).lastResult).toContain("Make it again with make_docx");

  for (const shown of [card, world.deliveries()[0]])
    expect(JSON.stringify(shown?.content)).toContain('"img_key":"img_');
  const files = Object.fromEntries(world.fromBot().flatMap(({ file }) => (file ? [[file.name, file.bytes]] : [])));
  expect(Object.keys(files)).toEqual(["发布会.v1.pptx", "方案.v1.docx", "发布会.pptx", "封面.png", "方案.docx"]);
  expect(await sharp(files["封面.png"]).metadata()).toMatchObject({ format: "png", width: 1800, height: 766 });
  expect(await readDocument("a.pptx", files["发布会.pptx"])).toMatch(/云雀笔记发布会[\s\S]*29 元/);
  const text = await readDocument("a.docx", files["方案.docx"]);
  expect([text.includes("现场问答"), text.includes("市场份额")]).toEqual([true, false]);
  // For looking at them in an office suite.
  if (process.env.KEEP_DELIVERY_IN) writeFiles(join(process.env.KEEP_DELIVERY_IN), files);
});

test("with no search configured research says so, and a private address is refused", async () => {
  const site = await startSite();
  const steps = [
    call("web_search", { query: "价格" }),
    call("fetch_url", { url: `${site}/prices` }),
    call("kanban_complete", { summary: "凭记忆写的" }),
  ];
  const world = await startWorld({
    script: ({ isReview, step }) => (isReview ? call("kanban_approve", { comment: "好" }) : steps[step]),
  });
  await world.say("@bot /research 价格");
  expect((await world.review()).text).toMatch(/没有配置联网搜索[\s\S]*内网地址，不允许访问/);
  expect(world.model.requests[1]?.lastResult).toContain("No web search is configured");
});

test("generate_image exists only where configured; a model that refuses pictures goes on without; so does a card", async () => {
  const without = await startWorld({ script: forever });
  await without.say("@bot /design 图");
  expect((await until(() => without.model.requests[0])).tools).not.toContain("generate_image");

  const world = await startWorld({
    config: { images: { url: await startSite(), model: "painter" } },
    script({ isReview, step, messages }) {
      if (JSON.stringify(messages).includes("image_url"))
        return { status: 400, message: "unknown variant `image_url`, expected `text`" };
      if (isReview) return call("kanban_approve", { comment: "好" });
      return step === 0 ? call("generate_image", { path: "海", prompt: "海" }) : undefined;
    },
  });
  world.feishu.intercept(({ name }) => (name === "uploadImage" ? { code: 234039 } : undefined));
  await world.say("@bot /design 图");
  await world.review();
  await world.settled();
  expect(world.model.requests[2]?.messages.at(-1)?.content).toContain("cannot see pictures");
  expect(world.files().map(([name]) => name)).toEqual(["海.png"]);
});
