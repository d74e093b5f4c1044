import fc from "fast-check";
import { expect, test } from "vitest";
import { ZodError } from "zod";
import { handlers } from "../../../handlers/index.ts";
import { Refusal } from "../../../src/base/refusal.ts";
import { splitCommandLine } from "../../../src/chat/language/command-line.ts";
import { isForOthers, withoutBot } from "../../../src/chat/language/mentions.ts";
import { commandMeant, parseCommand } from "../../../src/chat/language/parse.ts";
import { readVerdict } from "../../../src/chat/language/verdict-words.ts";
import { decodeCard, decodeContent } from "../../../src/feishu/content.ts";
import { decodeEvent } from "../../../src/feishu/events/decode.ts";
import { decodeItems, itemSchema } from "../../../src/feishu/items.ts";
import { create } from "../../../src/verbs/kanban/making.ts";

const BOT = { appId: "cli_a", openId: "ou_bot", name: "Bot" };
const MENTIONS = [{ key: "@_user_1", id: "ou_bot", name: "Bot" }];
const text = (words: string) => ({ tag: "text", text: words });
const at = { tag: "at", user_id: "@_user_1" };
const post = (content: unknown) => decodeContent("post", JSON.stringify(content), MENTIONS);

test.for([
  ["bare", { content: [[at, text(" /write 周报")], [text("- 销量")]] }],
  ["under a locale", { zh_cn: { title: "", content: [[at, text(" /write 周报")], [text("- 销量")]] } }],
  [
    "by open id",
    {
      content: [
        [{ tag: "at", user_id: "ou_bot" }, text(" /write 周报")],
        [null, text("- 销量")],
      ],
    },
  ],
  ["in both versions", { content: [[at, text(" /write 周报\n- 销量")]], content_v2: [[{ tag: "md", text: "again" }]] }],
  ["as Markdown", { content_v2: [[{ tag: "md", text: '<at user_id="ou_bot">Bot</at> /write 周报\n- 销量' }]] }],
] as const)("a post %s reads like the text", ([, content]) => {
  expect(post(content).text).toBe("@_user_1 /write 周报\n- 销量");
});

test("a title never hides the command", () => {
  expect(post({ title: "/write 周报", content: [[text("销量")]] }).text).toBe("/write 周报\n销量");
  expect(post({ title: "周报", content: [[text("/write")], [text("销量")]] }).text).toBe("/write\n周报\n销量");
});

test("links, code, emoji, pictures and videos all survive", () => {
  const url = "https://example.com/a";
  const picture = { tag: "img", image_key: "img_1" };
  const content = [
    [
      { tag: "a", href: url, text: url },
      { tag: "emotion", emoji_type: "THUMBSDOWN" },
    ],
    [text("见"), { tag: "code_block", language: "MARKDOWN", text: "```\n  x\n```\n" }, text("完")],
    [picture, picture, { tag: "media", file_key: "file_1", image_key: "img_cover" }],
  ];
  expect(post({ content })).toEqual({
    text: `${url}[THUMBSDOWN]\n见\n\`\`\`\`markdown\n\`\`\`\n  x\n\`\`\`\n\`\`\`\`\n完`,
    resources: [
      { type: "image", key: "img_1", name: "image" },
      { type: "file", key: "file_1", name: "video.mp4" },
    ],
  });
  expect(decodeContent("text", JSON.stringify({ text: `[${url}](${url})` })).text).toBe(url);
});

const struck = (words: string) => ({ ...text(words), style: ["bold", "lineThrough"] });
const report = { file_key: "file_1", file_name: "报告.pdf", is_folder: false };
const folder = { file_key: "file_2", file_name: "素材", is_folder: true };
const REPORT = { type: "file", key: "file_1", name: "报告.pdf" };

test.for([
  ["struck words", { content: [[text("预算"), struck("8"), text("5万")]] }, { text: "预算~~8~~5万" }],
  ["a struck run", { content: [[struck("周"), struck("三")], [struck("四")]] }, { text: "~~周三~~\n~~四~~" }],
  ["a flat list", { content: [at, text(" 你好")] }, { text: "@_user_1 你好" }],
  ["a caption", { content: [[text("看看")]], files: [report] }, { text: "看看", resources: [REPORT] }],
  [
    "files beside a locale",
    { zh_cn: { content: [[text("看")]] }, files: [report] },
    { text: "看", resources: [REPORT] },
  ],
  ["only files", { title: "", content: [], files: [report] }, { text: "", resources: [REPORT] }],
  ["a folder", { content: [[text("看")]], files: [folder] }, { text: "看\n[could not be read: folder 素材]" }],
  ["only a folder", { content: [], files: [folder] }, { text: "", withheld: "folder" }],
  ["a new kind of node", { content: [[text("见"), { tag: "equation" }]] }, { text: "见[could not be read: equation]" }],
] as const)("a post with %s loses nothing in silence", ([, content, expected]) => {
  expect(post(content)).toEqual({ resources: [], ...expected });
});

test("a struck approval approves nothing", () => {
  const decisionOn = (node: object) => readVerdict(post({ content: [[node]] }).text)?.decision;
  expect([text("通过~~"), struck("通过")].map(decisionOn)).toEqual(["approve", undefined]);
});

const plain = (content: string) => ({ tag: "plain_text", content });
const header = { title: plain("构建失败") };

test.for([
  [
    "2.0",
    {
      header,
      body: {
        elements: [
          {
            tag: "column_set",
            columns: [{ elements: [{ tag: "markdown", content: "<at id=ou_bot></at> ![](img_1)" }] }],
          },
          { tag: "table", columns: [{ name: "a", display_name: "用例" }, { name: "b" }], rows: [{ a: "甲|乙", b: 0 }] },
          { tag: "chart", chart_spec: {} },
          { tag: "button", text: plain("日志"), behaviors: [{ type: "open_url", default_url: "https://example.com" }] },
        ],
      },
    },
    "构建失败\n@_user_1 [could not be read: picture]\n| 用例 | b |\n| --- | --- |\n| 甲\\|乙 | 0 |\n[could not be read: chart]\n[日志](https://example.com)",
  ],
  [
    "1.0",
    {
      header,
      elements: [
        { tag: "div", fields: [{ text: { tag: "lark_md", content: "**分支** main" } }] },
        { tag: "action", actions: [{ tag: "button", text: plain("重试"), value: { secret: "s" } }] },
      ],
    },
    "构建失败\n**分支** main\n[button: 重试]",
  ],
  [
    "1.0 in several languages",
    {
      header: { title: { i18n: { zh_cn: "告警" } } },
      i18n_elements: { zh_cn: [plain("磁盘满")], en_us: [plain("Full")] },
    },
    "告警\n磁盘满",
  ],
  [
    "read back as rows",
    { title: "告警", elements: [[text("见"), { tag: "a", text: "详情", href: "https://example.com" }], [at]] },
    "告警\n见[详情](https://example.com)\n@_user_1",
  ],
  ["made from a template", { type: "template", data: { template_id: "a" } }, ""],
] as const)("a card %s gives its words", ([, card, expected]) => {
  const withheld = expected === "" ? "interactive" : undefined;
  expect(decodeCard(JSON.stringify(card), MENTIONS)).toEqual({ text: expected, resources: [], withheld });
});

test("a forwarded chat gives its messages, each with its own mentions", () => {
  const bundle = { message_id: "om_1", msg_type: "merge_forward", body: { content: "Merged and Forwarded Message" } };
  const child = (name: string) => ({
    upper_message_id: "om_1",
    msg_type: "text",
    body: { content: '{"text":"问 @_user_1"}' },
    mentions: [{ key: "@_user_1", id: "ou_x", name }],
  });
  const { forwarded } = decodeItems(itemSchema.array().parse([child("甲"), bundle, child("乙")]), BOT.appId);
  expect(forwarded?.map((one) => one.text)).toEqual(["问 @甲", "问 @乙"]);
});

test("no payload crashes the decoder or the parser", () => {
  const pieces = "/|、|write|create|寫|通过|驳回|T|1|#|@_user_1|@_all|@Bot|--title|—|“|”|。|.| |\n|\u200b|\0|\ud800|İ";
  const words = fc.array(fc.oneof(fc.constantFrom(...pieces.split("|")), fc.string({ unit: "binary", maxLength: 2 })));
  const typed = words.map((parts) => parts.join(""));
  const orJunk = (sound: fc.Arbitrary<unknown>) =>
    fc.oneof({ arbitrary: sound, weight: 20 }, { arbitrary: fc.jsonValue({ maxDepth: 2 }), weight: 1 });
  const oneOf = (...values: string[]) => orJunk(fc.constantFrom(...values));
  const node = fc.record({
    tag: oneOf("text", "a", "at", "md", "code_block", "img"),
    text: orJunk(typed),
    href: typed,
  });
  const body = fc.record({
    text: orJunk(typed),
    title: orJunk(typed),
    content: orJunk(fc.array(fc.array(orJunk(node)))),
  });
  const mention = fc.record({ key: oneOf("@_user_1", ""), id: fc.record({ open_id: oneOf("ou_bot", "ou_x") }) });
  const message = fc.record({
    message_id: oneOf("om_1"),
    chat_id: oneOf("oc_1"),
    chat_type: oneOf("p2p", "group"),
    create_time: orJunk(fc.constant("1")),
    message_type: oneOf("text", "post", "file", "folder"),
    content: orJunk(orJunk(body).map((value) => JSON.stringify(value))),
    mentions: orJunk(fc.array(mention, { maxLength: 2 })),
  });
  const sender = orJunk(fc.constant({ sender_type: "user", sender_id: { open_id: "ou_a" } }));
  const header = { event_id: "e", event_type: "im.message.receive_v1", token: "", app_id: "" };
  let parsedCount = 0;
  const survives = fc.property(orJunk(fc.record({ sender, message })), (event) => {
    try {
      const decoded = decodeEvent({ header, event });
      if (decoded?.kind !== "message") return;
      isForOthers(decoded, BOT);
      const said = withoutBot(decoded, BOT).text;
      const parsed = parseCommand(said, handlers.commands);
      if (parsed.kind === "unknown") commandMeant(parsed.word, handlers.commands);
      readVerdict(said);
      splitCommandLine(said, create);
      parsedCount++;
    } catch (error) {
      if (!(error instanceof ZodError || error instanceof Refusal)) throw error;
    }
  });
  fc.assert(survives, { seed: 6, numRuns: 1500 });
  expect(parsedCount).toBeGreaterThan(750);
});
