import { expect, test } from "vitest";
import { button, card, markdown, never, reasonForm, setUp, setUpConnected } from "./harness.ts";

async function setUpCard() {
  const context = await setUpConnected({ retryDelaysMs: [1] });
  const messageId = await context.post("interactive", card(button("Approve"), reasonForm()));
  const approve = { from: context.colleague, messageId, label: "Approve" };
  return { ...context, messageId, approve, reject: { ...approve, label: "Reject" } };
}

test("a click is a signed callback, and its answer shows a toast and replaces the card", async () => {
  const { feishu, bot, clock, colleague, messageId, approve } = await setUpCard();
  const toast = { type: "success", content: "Done" };
  bot.respond = () => ({ body: { toast, card: { type: "raw", data: card(markdown("Approved")) } } });
  expect(await feishu.click(approve)).toEqual({ toast });
  expect(feishu.messages()).toMatchObject([{ text: "Approved", buttons: [], edits: 1 }]);
  expect(bot.events[0]).toMatchObject({
    signed: true,
    payload: {
      header: { event_type: "card.action.trigger", create_time: `${clock.now}000` },
      event: {
        operator: { open_id: colleague.openId },
        action: { tag: "button", value: { label: "Approve" } },
        context: { open_message_id: messageId, open_chat_id: feishu.group.id },
      },
    },
  });
  await expect(feishu.click(approve)).rejects.toThrow('no button "Approve"');
});

test("the client holds back a form with a required input empty, and cuts input at its limit", async () => {
  const { feishu, bot, reject } = await setUpCard();
  expect(await feishu.click(reject)).toEqual({ missing: ["reason"] });
  await expect(feishu.click({ ...reject, form: { raeson: "x" } })).rejects.toThrow("raeson");
  expect(bot.events).toEqual([]);
  await feishu.click({ ...reject, form: { reason: "价".repeat(25) } });
  expect(bot.events[0]?.payload.event.action).toMatchObject({ name: "go", form_value: { reason: "价".repeat(20) } });
});

test.each([
  [200671, { status: 500 }],
  [200672, { body: { toast: "Done" } }],
  [200673, { body: { card: { type: "raw", data: card({ tag: "note" }) } } }],
  [200830, { body: { card: { type: "raw", data: { elements: [] } } } }],
])("a bad answer shows error %i, changes nothing and is not retried", async (error, reply) => {
  const { feishu, bot, approve } = await setUpCard();
  bot.respond = () => reply;
  expect(await feishu.click(approve)).toEqual({ error });
  expect(feishu.messages()).toMatchObject([{ edits: 0 }]);
  expect([bot.events.length, feishu.undelivered]).toEqual([1, 0]);
});

test("a late bot, an absent bot and an expired card each show their error", async () => {
  const { feishu, bot, clock, approve } = await setUpCard();
  bot.respond = never;
  feishu.limits.answerMs = 20;
  expect(await feishu.click(approve)).toEqual({ error: 200341 });
  feishu.limits.answerMs = 30_000;
  bot.stop();
  expect(await feishu.click(approve)).toEqual({ error: 200342 });
  clock.now += 15 * 24 * 3_600_000;
  expect(await feishu.click(approve)).toEqual({ error: 230031 });
});

test("with no callback address the click fails in the client", async () => {
  const { feishu, post, owner } = await setUp();
  const messageId = await post("interactive", card(button("Approve")));
  expect(await feishu.click({ from: owner, messageId, label: "Approve" })).toEqual({ error: 200340 });
});

test("a submit button without a value fails or not, as the switch says", async () => {
  const { feishu, post, owner } = await setUpConnected();
  const go = button("Go", { name: "go", form_action_type: "submit", behaviors: undefined });
  const messageId = await post("interactive", card({ tag: "form", name: "form", elements: [go] }));
  expect(await feishu.click({ from: owner, messageId, label: "Go" })).toEqual({ error: 200340 });
  feishu.switches.submitNeedsValue = false;
  expect(await feishu.click({ from: owner, messageId, label: "Go" })).toEqual({});
});

test("a stale screen can press a button that an edit has removed", async () => {
  const { feishu, bot, patch, messageId, approve } = await setUpCard();
  const [asSeen] = feishu.messages();
  await patch(messageId, card(markdown("Superseded")));
  feishu.switches.callbackTimestamp = "text";
  await feishu.click({ ...approve, asSeen });
  expect(bot.events).toMatchObject([
    {
      signed: true,
      headers: { "x-lark-request-timestamp": expect.stringContaining("GMT") },
      payload: { event: { action: { value: { label: "Approve" } } } },
    },
  ]);
});

test.each(["locked", "reverted", "kept"] as const)("an update made before the answer can be %s", async (fate) => {
  const { feishu, bot, patch, messageId, approve } = await setUpCard();
  feishu.switches.earlyPatch = fate;
  let refused = "";
  bot.respond = async () => {
    await patch(messageId, card(markdown("Early"))).catch(({ response }) => (refused = response.data.msg));
    return {};
  };
  await feishu.click(approve);
  expect(feishu.messages()[0]?.buttons).toEqual(fate === "kept" ? [] : ["Approve", "Reject"]);
  expect(refused.includes("card action is lock")).toBe(fate === "locked");
});
