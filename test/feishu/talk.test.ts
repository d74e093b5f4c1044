import { expect, test } from "vitest";
import { createClient } from "../../src/feishu/client.ts";
import { card, markdown, setUp } from "../playground/harness.ts";

async function setUpTalk() {
  const context = await setUp();
  const { feishu, playground, clock, owner } = context;
  const ours = createClient(
    { ...playground.credentials, domain: playground.domain, timeoutMs: 30_000 },
    () => clock.now,
  );
  const say = (text: string, posting = {}) => {
    clock.now += 400;
    return feishu.say({ from: owner, text, push: false, ...posting });
  };
  const readTalk = (query = {}) => ours.readTalk({ chatId: feishu.group.id, since: 0, limit: 50, ...query });
  const texts = async (query = {}) => (await readTalk(query)).map(({ text }) => text);
  return { ...context, ours, say, readTalk, texts };
}

test("a chat's talk comes in one call, with speakers, names and files, and without what was recalled", async () => {
  const { feishu, ours, say, readTalk, post, owner, colleague, clock } = await setUpTalk();
  const first = await say(`@${colleague.name} is it ready?`);
  await feishu.recall((await say("Wrong chat")).id);
  const file = await feishu.attach({
    from: colleague,
    name: "plan.txt",
    bytes: Buffer.from("Blue"),
    createTime: ++clock.now,
  });
  await feishu.sendCard({ from: feishu.addPerson("CI", "bot"), card: card(markdown("Red")), createTime: ++clock.now });
  await feishu.sendSealed({ from: owner, type: "vote", createTime: ++clock.now });
  clock.now++;
  await post("text", { text: "Noted" });

  const talk = await readTalk();
  expect(talk).toMatchObject([
    {
      id: first.id,
      writtenAt: first.createTime,
      senderId: owner.openId,
      senderName: owner.name,
      from: "person",
      text: first.text,
    },
    { id: file.id, senderId: colleague.openId, text: "", resources: [{ type: "file", name: "plan.txt" }] },
    { from: "bot", senderName: "CI", text: "Red" },
    { text: "[could not be read: vote]" },
    { from: "self", text: "Noted" },
  ]);
  expect(ours.takeCallCount()).toBe(1);
  expect(String(await ours.download(file.id, talk[1].resources[0], 100))).toBe("Blue");
});

test("the limit keeps the newest, and the times count to the millisecond", async () => {
  const { ours, say, texts } = await setUpTalk();
  const said = [];
  for (let count = 0; count < 120; count++) said.push(await say(String(count)));
  expect(await texts({ limit: 2 })).toEqual(["118", "119"]);
  expect(await texts({ since: said[3].createTime, until: said[6].createTime })).toEqual(["3", "4", "5", "6"]);
  expect(ours.takeCallCount()).toBe(2);
  expect(await texts({ limit: 60 })).toEqual(said.slice(60).map(({ text }) => text));
  expect(ours.takeCallCount()).toBe(2);
});

test("a thread is read by itself, and only from its own chat", async () => {
  const { feishu, say, texts } = await setUpTalk();
  const root = await say("Venue?");
  const { threadId, createTime } = await say("Room 301", { inThread: root.id });
  expect(await texts()).toEqual(["Venue?"]);
  expect(await texts({ threadId })).toEqual(["Venue?", "Room 301"]);
  expect(await texts({ threadId, since: createTime })).toEqual(["Room 301"]);
  expect(await texts({ threadId, chatId: feishu.addGroup().id })).toEqual([]);
});

test("the two newest forwarded chats are opened, and an older one leaves a mark", async () => {
  const { feishu, ours, say, readTalk, owner, clock } = await setUpTalk();
  const { id } = await say("Wednesday", { chat: feishu.addGroup() });
  for (const _ of [1, 2, 3]) await feishu.forward({ from: owner, messageIds: [id], createTime: ++clock.now });
  const texts = (await readTalk()).map(({ text, forwarded }) => forwarded?.[0].text ?? text);
  expect(texts).toEqual(["[could not be read: forwarded chat]", "Wednesday", "Wednesday"]);
  expect(ours.takeCallCount()).toBe(3);
});

test("a missing scope names what to grant, and a direct chat needs no group scope", async () => {
  const { feishu, say, readTalk, texts, owner } = await setUpTalk();
  const chat = feishu.directChat(owner);
  await say("Hello", { chat });
  feishu.scopes.delete("im:message.group_msg");
  await expect(readTalk()).rejects.toMatchObject({ trouble: "scope", scopes: ["im:message.group_msg"] });
  expect(await texts({ chatId: chat.id })).toEqual(["Hello"]);
  feishu.scopes.delete("im:message:readonly");
  await expect(readTalk()).rejects.toMatchObject({
    trouble: "scope",
    scopes: ["im:message:readonly", "im:message.group_msg"],
  });
});
