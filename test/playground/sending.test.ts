import { describe, expect, test } from "vitest";
import { card, markdown, refusal, sdkClient, setUp } from "./harness.ts";

const HOUR = 3_600_000;
const hello = { text: "hello" };

describe("tokens", () => {
  test("the same token is issued until its last half hour, and works until it expires", async () => {
    const { playground, client, clock, send } = await setUp();
    const { appId: app_id, appSecret: app_secret } = playground.credentials;
    const issue = () => client.auth.tenantAccessToken.internal({ data: { app_id, app_secret } });
    const first = await issue();
    await send("text", hello);
    clock.now += HOUR;
    expect(await issue()).toEqual({ ...first, expire: 3600 });
    clock.now += 0.75 * HOUR;
    expect(await issue()).toMatchObject({ expire: 7200 });
    expect((await send("text", hello)).code).toBe(0);
    clock.now += 0.25 * HOUR;
    expect((await refusal(send("text", hello))).code).toBe(99991663);
  });

  test("a wrong secret, a missing token and a withdrawn token each have their code", async () => {
    const { playground, feishu, client } = await setUp();
    const info = { method: "GET", url: "/open-apis/bot/v3/info" };
    expect((await refusal(sdkClient(playground, "wrong").request(info))).code).toBe(10014);
    expect(await (await fetch(playground.domain + info.url)).json()).toMatchObject({ code: 99991661 });
    expect(await client.request(info)).toMatchObject({ bot: { open_id: feishu.bot.openId, activate_status: 2 } });
    feishu.expireTokens();
    expect((await refusal(client.request(info))).code).toBe(99991663);
  });
});

describe("sending", () => {
  test("a message reaches a group by chat id, and a person by open id", async () => {
    const { feishu, client, send, colleague } = await setUp();
    const sent = await send("text", hello);
    await client.im.message.create({
      params: { receive_id_type: "open_id" },
      data: { receive_id: colleague.openId, msg_type: "text", content: '{"text":"psst"}' },
    });
    expect(feishu.messages(feishu.group)).toMatchObject([{ id: sent.data?.message_id, text: "hello", fromBot: true }]);
    expect(feishu.messages(feishu.directChat(colleague))).toMatchObject([{ text: "psst" }]);
    expect(feishu.calls.map((call) => call.name)).toEqual(["token", "send", "send"]);
  });

  test("an unknown chat, a chat that removed the bot and a missing scope are refused", async () => {
    const { feishu, send } = await setUp();
    expect(await refusal(send("text", hello, { receive_id: "oc_nowhere" }))).toMatchObject({
      status: 400,
      code: 230034,
    });
    await feishu.removeBot(feishu.group);
    expect((await refusal(send("text", hello))).code).toBe(230002);
    await feishu.inviteBot(feishu.group);
    feishu.scopes.delete("im:message:send_as_bot");
    expect((await refusal(send("text", hello))).code).toBe(99991672);
    feishu.switches.errorsAsHttp200 = true;
    expect((await send("text", hello)).code).toBe(99991672);
    expect(feishu.messages()).toEqual([]);
  });

  test("a reply chain keeps its root, and in a thread every reply points at the thread's root", async () => {
    const { feishu, client, owner } = await setUp();
    const reply = async (id: string | undefined, reply_in_thread = false) => {
      const data = { msg_type: "text", content: JSON.stringify(hello), reply_in_thread };
      return (await client.im.message.reply({ path: { message_id: String(id) }, data })).data;
    };
    const root = await feishu.say({ from: owner, text: "root" });
    const first = await reply(root.id);
    const second = await reply(first?.message_id);
    expect(second).toMatchObject({ parent_id: first?.message_id, root_id: root.id });
    expect(second?.thread_id).toBeUndefined();
    const opener = await reply(root.id, true);
    expect(opener?.thread_id).toMatch(/^omt_/);
    expect(await reply(opener?.message_id)).toMatchObject({
      parent_id: root.id,
      root_id: root.id,
      thread_id: opener?.thread_id,
    });
  });

  test("a uuid posts once in an hour, and again after it", async () => {
    const { feishu, clock, send } = await setUp();
    const uuid = "u".repeat(50);
    const first = await send("text", hello, { uuid });
    clock.now += HOUR - 1;
    expect((await send("text", hello, { uuid })).data?.message_id).toBe(first.data?.message_id);
    feishu.switches.repeatedUuid = "noMessageId";
    expect((await send("text", hello, { uuid })).data).toEqual({});
    expect(feishu.messages()).toHaveLength(1);
    clock.now += 1;
    await send("text", hello, { uuid });
    expect(feishu.messages()).toHaveLength(2);
    expect((await refusal(send("text", hello, { uuid: `${uuid}u` }))).code).toBe(99992402);
  });

  test("sizes are counted in bytes of the request", async () => {
    const { send } = await setUp();
    expect((await send("text", { text: "字".repeat(51_000) })).code).toBe(0);
    expect((await refusal(send("text", { text: "字".repeat(51_200) }))).code).toBe(230025);
    expect((await send("interactive", card(markdown("字".repeat(10_000))))).code).toBe(0);
    // A quotation mark is escaped twice on its way, and so takes four bytes.
    expect((await refusal(send("interactive", card(markdown('"'.repeat(8000)))))).code).toBe(230025);
  });
});

describe("rates", () => {
  test("a chat takes five messages a second, whatever other chats take", async () => {
    const { feishu, clock, send } = await setUp();
    for (let sent = 0; sent < 5; sent++) await send("text", hello);
    expect(await refusal(send("text", hello))).toMatchObject({ status: 400, code: 230020 });
    expect((await send("text", hello, { receive_id: feishu.addGroup().id })).code).toBe(0);
    clock.now += 1000;
    expect((await send("text", hello)).code).toBe(0);
  });

  test("the app-wide limit says how long to wait", async () => {
    const { feishu, clock, send } = await setUp();
    feishu.limits.appCallsPerMinute = 1;
    await send("text", hello);
    clock.now += 20_000;
    const headers = { "x-ogw-ratelimit-reset": "40", "x-ogw-ratelimit-limit": "1" };
    expect(await refusal(send("text", hello))).toMatchObject({ status: 429, code: 99991400, headers });
  });

  test("the monthly quota counts only successful calls, and starts again on the 1st", async () => {
    const { feishu, clock, send } = await setUp();
    clock.now = Date.UTC(2026, 5, 30, 23, 30);
    feishu.limits.monthlyCalls = 1;
    await refusal(send("text", {}));
    await send("text", hello);
    expect(await refusal(send("text", hello))).toMatchObject({ status: 429, code: 99991403 });
    clock.now += HOUR;
    expect((await send("text", hello)).code).toBe(0);
  });
});

describe("updating a card", () => {
  test("it changes in place, five times a second at most", async () => {
    const { feishu, post, patch } = await setUp();
    const id = await post("interactive", card(markdown("0")));
    for (let edit = 1; edit <= 5; edit++) await patch(id, card(markdown(String(edit))));
    expect((await refusal(patch(id, card(markdown("6"))))).code).toBe(230020);
    expect(feishu.messages()).toMatchObject([{ id, text: "5", edits: 5 }]);
  });

  test("only a shared card under 14 days old can be updated", async () => {
    const { feishu, clock, post, patch, playground } = await setUp();
    const unshared = { schema: "2.0", body: { elements: [] } };
    const shared = await post("interactive", card());
    expect((await refusal(patch(await post("text", hello), card()))).msg).toContain("not a card");
    expect((await refusal(patch(await post("interactive", unshared), card()))).msg).toContain("update_multi");
    expect((await refusal(patch(shared, unshared))).msg).toContain("update_multi");
    feishu.switches.patchNeedsUpdateMulti = false;
    expect((await patch(shared, unshared)).code).toBe(0);
    clock.now += 14 * 24 * HOUR + 1;
    const late = sdkClient(playground).im.message.patch({
      path: { message_id: shared },
      data: { content: JSON.stringify(card()) },
    });
    expect((await refusal(late)).code).toBe(230031);
  });
});

describe("injected faults", () => {
  test("a refusal, a cut connection and a hang all post nothing", async () => {
    const { feishu, send } = await setUp();
    const faults = [{ code: 2200, status: 503 }, { drop: true }, { hang: true }] as const;
    let calls = 0;
    const remove = feishu.intercept(({ name }) => (name === "send" ? faults[calls++] : undefined));
    expect(await refusal(send("text", hello))).toMatchObject({ status: 503, code: 2200 });
    await expect(send("text", hello)).rejects.toMatchObject({ code: "ECONNRESET" });
    let settled = false;
    void send("text", hello)
      .catch(() => undefined)
      .then(() => {
        settled = true;
      });
    await expect.poll(() => calls).toBe(3);
    remove();
    await send("text", { text: "through" });
    expect(settled).toBe(false);
    expect(feishu.messages()).toMatchObject([{ text: "through" }]);
    expect(feishu.calls.map((call) => call.code)).toEqual([0, 2200, -1, -1, 0]);
  });

  test("an accepted send whose answer is lost is found again by its uuid", async () => {
    const { feishu, send, owner } = await setUp();
    const remove = feishu.intercept(({ body }) =>
      body.uuid === "once"
        ? {
            afterAccepting: async (message) =>
              void (await feishu.say({ from: owner, text: "quick", quote: message?.id })),
            loseAnswer: true,
          }
        : undefined,
    );
    await expect(send("text", hello, { uuid: "once" })).rejects.toMatchObject({ code: "ECONNRESET" });
    remove();
    const id = (await send("text", hello, { uuid: "once" })).data?.message_id;
    expect(feishu.messages()).toMatchObject([{ id }, { text: "quick", parentId: id }]);
  });
});
