import { expect, test } from "vitest";
import { refusal, setUp } from "./harness.ts";

test("a chat names its owner and its mode", async () => {
  const { feishu, client, colleague } = await setUp();
  const get = (chat_id: string) => client.im.chat.get({ path: { chat_id } });
  const group = feishu.addGroup({ name: "Launch", ownerId: colleague.openId, threads: true });
  expect((await get(group.id)).data).toMatchObject({
    name: "Launch",
    owner_id: colleague.openId,
    group_message_type: "thread",
  });
  expect((await get(feishu.directChat(feishu.addPerson("Guest")).id)).data?.chat_mode).toBe("p2p");
  feishu.scopes.delete("im:chat:read");
  expect((await refusal(get(group.id))).code).toBe(99991672);
});

test("a message is read in the shape of the REST API, not of its event", async () => {
  const { feishu, client, owner } = await setUp();
  const said = await feishu.say({ from: owner, text: "@bot hi" });
  expect((await client.im.message.get({ path: { message_id: said.id } })).data?.items).toMatchObject([
    {
      msg_type: "text",
      body: { content: '{"text":"@_user_1 hi"}' },
      sender: { id: owner.openId, sender_type: "user" },
      mentions: [{ key: "@_user_1", id: feishu.bot.openId }],
    },
  ]);
});

test("history is paged and filtered by seconds, and leaves thread replies to their own listing", async () => {
  const { feishu, client, clock, post, owner } = await setUp();
  const list = (params: object) =>
    client.im.message.list({ params: { container_id_type: "chat", container_id: feishu.group.id, ...params } });
  const ids = (page: Awaited<ReturnType<typeof list>>) => page.data?.items?.map((item) => item.message_id);
  await feishu.say({ from: owner, text: "old", createTime: clock.now - 5000 });
  const root = await feishu.say({ from: owner, text: "root" });
  const inThread = await feishu.say({ from: owner, text: "inside", inThread: root.id });
  const fromBot = await post("text", { text: "mine" });

  const start_time = String(clock.now / 1000);
  const first = await list({ start_time, page_size: 1 });
  const second = await list({ start_time, page_size: 1, page_token: first.data?.page_token });
  expect([ids(first), first.data?.has_more, ids(second), second.data?.has_more]).toEqual([
    [root.id],
    true,
    [fromBot],
    false,
  ]);
  expect(ids(await list({ container_id_type: "thread", container_id: inThread.threadId }))).toEqual([
    root.id,
    inThread.id,
  ]);
  expect((await refusal(list({ start_time: String(clock.now) }))).code).toBe(99992402);
  feishu.scopes.delete("im:message.group_msg");
  expect((await refusal(list({}))).code).toBe(230027);
});
