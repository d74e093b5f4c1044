import { createCipheriv, createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { webhook } from "../../../src/feishu/events/webhook.ts";
import { forever } from "../../support/model-server.ts";
import { samplesFolder } from "../../support/needs.ts";
import { startWorld } from "../../support/world.ts";

const SECRETS = { appId: "cli_app", encryptKey: "encrypt key", verificationToken: "token" };

function receiver(secrets = SECRETS, maxBytes = 4096) {
  const events: unknown[] = [];
  const app = webhook({ ...secrets, maxBytes, receive: async (event) => void events.push(event) });
  const post = (body: string, headers = {}) => app.request("/", { method: "POST", body, headers });
  return { events, post };
}

function seal(payload: unknown, key = SECRETS.encryptKey) {
  const iv = randomBytes(16);
  const cipher = createCipheriv("aes-256-cbc", createHash("sha256").update(key).digest(), iv);
  const encrypted = Buffer.concat([iv, cipher.update(JSON.stringify(payload)), cipher.final()]);
  return `{ "encrypt" :\n"${encrypted.toString("base64")}" }`;
}

function sign(body: string, key = SECRETS.encryptKey) {
  const signature = createHash("sha256").update(`1700000000nonce${key}${body}`).digest("hex");
  return { "x-lark-request-timestamp": "1700000000", "x-lark-request-nonce": "nonce", "x-lark-signature": signature };
}

function joined(header = {}, event: unknown = { chat_id: "oc_1" }) {
  const base = { event_id: "e1", event_type: "im.chat.member.bot.added_v1", token: "token", app_id: "cli_app" };
  return { schema: "2.0", header: { ...base, ...header }, event };
}

const signed = (body: string) => [body, sign(body)] as const;
const urlCheck = (token: string) => seal({ type: "url_verification", challenge: "c", token });

test("an oddly spaced body is verified over its raw bytes", async () => {
  const { post, events } = receiver();
  expect((await post(...signed(seal(joined())))).status).toBe(200);
  expect(events).toEqual([{ kind: "joined", id: "e1", chatId: "oc_1" }]);
});

test("the URL check needs no signature, only the token", async () => {
  expect(await (await receiver().post(urlCheck("token"))).json()).toEqual({ challenge: "c" });
});

test.for([
  [401, "no signature", [seal(joined())]],
  [401, "another key's signature", [seal(joined()), sign("x", "other")]],
  [401, "a body changed after signing", [`${seal(joined())} `, sign(seal(joined()))]],
  [401, "a wrong token", signed(seal(joined({ token: "other" })))],
  [401, "another app's id", signed(seal(joined({ app_id: "cli_other" })))],
  [401, "a URL check with a wrong token", [urlCheck("other")]],
  [401, "unsigned bad padding", [seal(joined(), "other")]],
  [401, "unsigned rubbish", ["{"]],
  [400, "signed rubbish", signed("{")],
  [400, "an empty body", signed("")],
  [400, "what cannot be decrypted", signed('{"encrypt":"AAAA"}')],
  [400, "no header", signed(seal({ event: {} }))],
  [400, "a message event with no message", signed(seal(joined({ event_type: "im.message.receive_v1" })))],
  [400, "an id that is no id", signed(seal(joined({}, { chat_id: "../chats" })))],
  [200, "an event of schema 1.0", signed(seal({ type: "event_callback", token: "token", event: {} }))],
  [401, "one with a wrong token", signed(seal({ type: "event_callback", token: "other", event: {} }))],
  [413, "a body past the limit", signed(seal(joined()).padEnd(4097))],
  [200, "an unknown event type at the limit", signed(seal(joined({ event_type: "calendar.changed_v9" })).padEnd(4096))],
  [
    200,
    "another bot's message",
    signed(seal(joined({ event_type: "im.message.receive_v1" }, { sender: { sender_type: "bot" } }))),
  ],
] as const)("%i for %s, and nothing changes", async ([status, , [body, headers]]) => {
  const { post, events } = receiver();
  expect([(await post(body, headers)).status, events]).toEqual([status, []]);
});

test("the reference vector is accepted", async (context) => {
  const folder = samplesFolder(context, "feishu-samples");
  const read = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const vector = read("encrypted-vector.json");
  const { post, events } = receiver({
    appId: vector.app_id,
    encryptKey: vector.encrypt_key,
    verificationToken: vector.verification_token,
  });
  const headers = {
    "x-lark-request-timestamp": vector.timestamp,
    "x-lark-request-nonce": vector.nonce,
    "x-lark-signature": vector.signature,
  };
  expect((await post(vector.raw_body, headers)).status).toBe(200);
  const { message } = JSON.parse(vector.plaintext).event;
  expect(events).toMatchObject([
    { id: message.message_id, text: JSON.parse(message.content).text, mentions: [{ id: vector.bot_open_id }, {}] },
  ]);
  const { challenge } = JSON.parse(vector.unsigned_challenge.plaintext);
  expect(await (await post(vector.unsigned_challenge.raw_body)).json()).toEqual({ challenge });
});

test("every sample payload has its effect on the real bot", async (context) => {
  const folder = samplesFolder(context, "feishu-samples");
  const read = (name: string) => readFileSync(join(folder, `${name}.json`), "utf8");
  const world = await startWorld({ script: forever });
  const { feishu, playground } = world;
  const { appId, encryptKey, verificationToken } = playground.credentials;
  const vector = JSON.parse(read("encrypted-vector"));
  const play = async (name: string) => {
    const isDirect = name === "p2p-text";
    const chat = isDirect ? feishu.directChat(world.requester) : feishu.addGroup();
    // The sample takes the place of a message that the local Feishu knows, so that it can be answered.
    const standIn = await world.say("stand-in", { chat, push: false });
    const json = read(name).replaceAll(vector.app_id, appId).replaceAll(vector.verification_token, verificationToken);
    const payload = JSON.parse(json.replaceAll(vector.bot_open_id, feishu.bot.openId).replace(/oc_\w+/g, chat.id));
    if (payload.event?.message) payload.event.message.message_id = standIn.id;
    const body = seal(payload, encryptKey);
    const headers = sign(body, encryptKey);
    const response = await fetch(`${world.bot().url}/feishu/webhook`, { method: "POST", body, headers });
    expect(response.status).toBe(200);
    await world.answered();
    const answer = await response.text();
    return [answer === "{}" ? "" : answer, ...world.fromBot(chat).map(({ text }) => text)].join("");
  };
  const silence = /^$/;
  const effects = {
    challenge: /"challenge":"7c1d52e0/,
    "bot-added": /AI 小队/,
    "p2p-text": /\/board/,
    // Its picture was never uploaded to the local Feishu.
    post: /234003.*还没有开始/,
    // These answer a card that this bot never sent.
    "card-button": /认不出这张卡片/,
    "card-form": /认不出这张卡片/,
    "reply-to-bot": silence,
    "topic-group-reply": /没有等待审核的任务/,
    "group-text-at-all": silence,
    file: silence,
    reaction: silence,
    recalled: silence,
  };
  for (const [name, effect] of Object.entries(effects)) expect(await play(name), name).toMatch(effect);
  expect(world.store.value("SELECT count(*) FROM requests")).toBe(0);
  await play("group-text-mention");
  expect(world.store.all("SELECT title, reviewers_json FROM tasks JOIN requests ON requests.id = request_id")).toEqual([
    { title: "写一份竞品分析，请 @周梅 审核", reviewers: ["ou_65421bfe2b423f531e2afdb2b44b10dd"] },
  ]);
  const covered = [...Object.keys(effects), "group-text-mention", "encrypted-vector", "outbound-review-card"];
  expect(readdirSync(folder).sort()).toEqual(covered.map((name) => `${name}.json`).sort());
});

test("an event that cannot be committed is not acknowledged, and Feishu's retry gets it in", async () => {
  const world = await startWorld();
  world.store.db.exec("CREATE TRIGGER fault BEFORE INSERT ON inbox BEGIN SELECT RAISE(ABORT, 'fault'); END");
  const asked = await world.say("@bot /board", { push: false });
  expect(await world.feishu.redeliver(asked.id)).toBe(503);
  world.store.db.exec("DROP TRIGGER fault");
  await world.message("还没有任务");
});

test.for(["FEISHU_ENCRYPT_KEY", "FEISHU_VERIFICATION_TOKEN"])(
  "without %s the route does not exist",
  async (missing) => {
    const world = await startWorld({ env: { [missing]: "" } });
    expect((await fetch(`${world.bot().url}/feishu/webhook`, { method: "POST", body: "{}" })).status).toBe(404);
  },
);
