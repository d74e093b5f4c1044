import { describe, expect, test } from "vitest";
import { never, type Received, setUp, setUpConnected, startReceiver } from "./harness.ts";

const textOf = ({ payload }: Received): string => JSON.parse(payload.event.message.content).text;

describe("the URL check", () => {
  test("it is encrypted, carries the token and is not signed", async () => {
    const { playground, bot } = await setUpConnected();
    expect(bot.checks).toMatchObject([{ payload: { token: playground.credentials.verificationToken } }]);
    expect(bot.checks[0]?.headers).not.toHaveProperty("x-lark-signature");
  });

  test("a wrong, refused, late or absent answer fails it", async () => {
    const { playground, feishu } = await setUp();
    const bot = await startReceiver(playground);
    bot.respondToCheck = () => ({ body: { challenge: "other" } });
    await expect(playground.connect(bot.url)).rejects.toThrow("challenge did not come back");
    bot.respondToCheck = () => ({ status: 401 });
    await expect(playground.connect(bot.url)).rejects.toThrow("HTTP 401");
    bot.respondToCheck = never;
    feishu.limits.urlCheckMs = 20;
    await expect(playground.connect(bot.url)).rejects.toThrow("no answer in time");
    feishu.limits.urlCheckMs = 30_000;
    bot.stop();
    await expect(playground.connect(bot.url)).rejects.toThrow("could not be reached");
  });
});

describe("message events", () => {
  test("they are signed over the raw bytes, which are sometimes oddly spaced", async () => {
    const { feishu, bot, owner } = await setUpConnected();
    await feishu.say({ from: owner, text: "one" });
    await feishu.say({ from: owner, text: "two" });
    expect(bot.events.map((event) => event.signed)).toEqual([true, true]);
    expect(bot.events.map(({ raw }) => raw === JSON.stringify(JSON.parse(raw))).sort()).toEqual([false, true]);
  });

  test("names become numbered mentions, but not inside a word or an address", async () => {
    const { playground, feishu, bot, owner, colleague } = await setUpConnected();
    const said = await feishu.say({ from: owner, text: "@bot ask @Colleague, @Larkcrew. me@bot.cn @bottle" });
    expect(said.text).toBe("@Larkcrew ask @Colleague, @Larkcrew. me@bot.cn @bottle");
    expect(bot.events.map(textOf)).toEqual(["@_user_1 ask @_user_2, @_user_1. me@bot.cn @bottle"]);
    expect(bot.events[0]?.payload).toMatchObject({
      header: { event_type: "im.message.receive_v1", app_id: playground.credentials.appId },
      event: {
        sender: { sender_id: { open_id: owner.openId }, sender_type: "user" },
        message: {
          message_id: said.id,
          chat_type: "group",
          mentions: [
            { key: "@_user_1", id: { open_id: feishu.bot.openId }, mentioned_type: "bot" },
            { key: "@_user_2", id: { open_id: colleague.openId }, mentioned_type: "user" },
          ],
        },
      },
    });
  });

  test("without the group scope only mentions and direct messages arrive", async () => {
    const { feishu, bot, owner, post } = await setUpConnected();
    feishu.scopes.delete("im:message.group_msg");
    const quote = await post("text", { text: "ready" });
    await feishu.say({ from: owner, text: "bare", quote });
    await feishu.say({ from: owner, text: "@all lunch" });
    await feishu.attach({ from: owner, name: "a.txt", bytes: Buffer.from("a") });
    await feishu.say({ from: owner, text: "@bot hi" });
    await feishu.say({ from: owner, chat: feishu.directChat(owner), text: "direct" });
    Object.assign(feishu.switches, { quoteAddsMention: true, atAllReachesBot: true, atAllInMentions: true });
    await feishu.say({ from: owner, text: "bare", quote });
    await feishu.say({ from: owner, text: "@all lunch" });
    expect(bot.events.map(textOf)).toEqual(["@_user_1 hi", "direct", "@_user_1 bare", "@_all lunch"]);
    expect(bot.events[3]?.payload.event.message.mentions).toMatchObject([{ key: "@_all", id: { open_id: "" } }]);
  });

  test("in a thread, a quote of a later message still points at the root", async () => {
    const { feishu, bot, owner } = await setUpConnected();
    const root = await feishu.say({ from: owner, chat: feishu.addGroup({ threads: true }), text: "topic" });
    const later = await feishu.say({ from: owner, inThread: root.id, text: "later" });
    await feishu.say({ from: owner, quote: later.id, text: "answer" });
    expect(root.threadId).toMatch(/^omt_/);
    expect(bot.events[2]?.payload.event.message).toMatchObject({
      parent_id: root.id,
      root_id: root.id,
      thread_id: root.threadId,
    });
  });

  test("the bot hears of joining and leaving, and nothing from a chat that it has left", async () => {
    const { feishu, bot, owner } = await setUpConnected();
    await feishu.inviteBot(feishu.group);
    await feishu.removeBot(feishu.group);
    await feishu.say({ from: owner, text: "@bot gone?" });
    feishu.scopes.delete("im:chat.members:bot_access");
    await feishu.inviteBot(feishu.group);
    expect(bot.events.map(({ payload }) => [payload.header.event_type, payload.event.chat_id])).toEqual([
      ["im.chat.member.bot.added_v1", feishu.group.id],
      ["im.chat.member.bot.deleted_v1", feishu.group.id],
    ]);
  });
});

describe("redelivery", () => {
  test.each([true, false])("a refused event is retried, then given up (resignRetries: %s)", async (resignRetries) => {
    const { feishu, bot, owner } = await setUpConnected({ retryDelaysMs: [1, 1] });
    feishu.switches.resignRetries = resignRetries;
    bot.respond = () => ({ status: 500 });
    await feishu.say({ from: owner, text: "hi" });
    await expect.poll(() => feishu.undelivered).toBe(0);
    expect(bot.events).toHaveLength(3);
    expect(new Set(bot.events.map(({ payload }) => payload.header.event_id)).size).toBe(1);
    expect(new Set(bot.events.map(({ raw }) => raw)).size).toBe(resignRetries ? 3 : 1);
  });

  test("an event that missed its deadline goes to the next connection, before later ones", async () => {
    const { playground, feishu, bot, owner } = await setUpConnected({ retryDelaysMs: [600_000] });
    bot.respond = never;
    feishu.limits.answerMs = 20;
    await feishu.say({ from: owner, text: "one" });
    await feishu.say({ from: owner, text: "two" });
    feishu.limits.answerMs = 30_000;
    const successor = await startReceiver(playground);
    await playground.connect(successor.url);
    expect(successor.events.map(textOf)).toEqual(["one", "two"]);
    expect(feishu.undelivered).toBe(0);
  });

  test("a message can come late, twice, and under a new message id", async () => {
    const { feishu, bot, owner } = await setUpConnected();
    const held = await feishu.say({ from: owner, text: "first", push: false });
    await feishu.say({ from: owner, text: "second" });
    expect(await feishu.redeliver(held.id)).toBe(200);
    await feishu.redeliver(held.id);
    await feishu.redeliver(held.id, { newMessageId: true });
    expect(bot.events.map(textOf)).toEqual(["second", "first", "first", "first"]);
    expect(new Set(bot.events.map(({ payload }) => payload.header.event_id)).size).toBe(4);
    expect(bot.events.map(({ payload }) => payload.event.message.message_id === held.id)).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });
});
