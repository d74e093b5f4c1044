import { expect, test } from "vitest";
import { createClient } from "../../src/feishu/client.ts";
import { decodeEvent, envelopeSchema } from "../../src/feishu/events/decode.ts";
import { button, card, markdown, setUp, setUpConnected } from "../playground/harness.ts";

async function setUpClient() {
  const context = await setUp();
  const { credentials, domain } = context.playground;
  const options = { ...credentials, domain, timeoutMs: 30_000 };
  return { ...context, options, ours: createClient(options, () => context.clock.now) };
}

test("history gives a card's own words, which Feishu leaves out unless asked", async () => {
  const { feishu, client, ours, post } = await setUpClient();
  const message_id = await post("interactive", card(markdown("Thinking")));
  expect(JSON.stringify(await client.im.message.get({ path: { message_id } }))).not.toContain("Thinking");
  const past = await ours.history({ chatId: feishu.group.id, replyTo: null, uuid: "u" }, 0);
  expect(past?.[0]?.strings).toContain("Thinking");
});

test("a document's links are saved as addresses that open", async () => {
  const { feishu, client, ours, owner } = await setUpClient();
  const text = "See [prices](https://example.com/a%20b?q=1&r=2), up 5%25.";
  const { token } = feishu.addDocument({ title: "Plan", markdown: text, owner });
  const params = { doc_token: token, doc_type: "docx", content_type: "markdown" } as const;
  expect((await client.docs.v1.content.get({ params })).data?.content).toContain("(https%3A%2F%2Fexample.com");
  expect(await ours.documents.markdownOf(token)).toBe(text);
});

test("a comment keeps its words when its element has the fields of other types too", async () => {
  const { feishu, ours, owner } = await setUpClient();
  const document = feishu.addDocument({ title: "Plan", markdown: "Text", owner });
  feishu.addComment(document, { from: owner, text: "Shorter" });
  expect((await ours.copies.unresolvedComments(document.token))[0]?.remarks[0]?.parts).toEqual([{ text: "Shorter" }]);
});

test("an upload to import names no parent, and may be tried again when Feishu says so", async () => {
  const { feishu, ours } = await setUpClient();
  const fields: string[] = [];
  feishu.intercept(({ name, body }) => {
    if (name !== "uploadMedia") return undefined;
    fields.push(...Object.keys(body));
    return { code: 1061045, status: 200 };
  });
  await expect(ours.copies.uploadMarkdown("a.md", Buffer.from("a"))).rejects.toMatchObject({ trouble: "busy" });
  expect(fields.sort()).toEqual(["extra", "file", "file_name", "parent_type", "size"]);
});

test.for([
  [1061073, "scope"],
  [1069301, "outage"],
  [1069399, "outage"],
] as const)("Drive's code %i means %s, though it comes as HTTP 400", async ([code, trouble]) => {
  const { feishu, ours } = await setUpClient();
  feishu.intercept(({ name }) => (name === "token" ? undefined : { code }));
  await expect(ours.copies.unresolvedComments("a")).rejects.toMatchObject({ trouble });
});

test.for([
  [true, "submit__hand_in__assignment__3__17", { label: "Go" }],
  [false, "submit__hand_in__assignment__3__17", { action: "hand_in", view: "assignment:3:17" }],
  [false, "submit_0", {}],
] as const)("a form's click, with value %s and name %s, is read", async ([submitSendsValue, name, value]) => {
  const { feishu, bot, post, owner } = await setUpConnected();
  Object.assign(feishu.switches, { submitSendsValue });
  const elements = [button("Go", { name, form_action_type: "submit" })];
  const messageId = await post("interactive", card({ tag: "form", name: "form", elements }));
  await feishu.click({ from: owner, messageId, label: "Go" });
  expect(decodeEvent(envelopeSchema.parse(bot.events[0]?.payload))).toHaveProperty("value", value);
});
