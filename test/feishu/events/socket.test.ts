import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { createLog } from "../../../src/base/log.ts";
import { FeishuSocket } from "../../../src/feishu/events/socket.ts";
import { serve } from "../../support/program.ts";
import { tempFolder } from "../../support/temp.ts";
import { startWorld, until, type World, type WorldOptions } from "../../support/world.ts";

const IMPATIENT = { feishu: { timeout_seconds: 0.6 } };

async function open(options: WorldOptions = {}) {
  const world = await startWorld({ transport: "websocket", ...options });
  return { world, sockets: world.playground.sockets };
}

function healthBecomes(world: World, status: number, words: string) {
  const check = async () => {
    const response = await fetch(`${world.bot().url}/healthz`);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(words)]);
  };
  return vi.waitFor(check, { timeout: 20_000, interval: 15 });
}

async function expectWorking(world: World) {
  await healthBecomes(world, 200, "ok");
  await world.playground.connectSockets();
  expect(await world.ask("@bot /board")).toContain("还没有任务");
  expect(world.playground.sockets.peers).toHaveLength(1);
}

async function listener(world: World, receive: () => Promise<undefined>) {
  const { credentials, domain } = world.playground;
  const socket = new FeishuSocket({ ...credentials, domain, timeoutMs: 20_000, log: createLog("silent", []), receive });
  onTestFinished(() => socket.stop());
  await socket.start();
  await world.playground.connectSockets();
  return socket;
}

test.for([
  ["event", true],
  ["card", false],
] as const)(
  "a click framed as %s gets its toast (empty token and shuffled fragments: %s)",
  async ([clickFrameType, odd]) => {
    const { world } = await open();
    Object.assign(world.feishu.switches, { clickFrameType, emptySocketToken: odd, shuffleFragments: odd });
    world.feishu.limits.fragmentBytes = 7;
    const card = await world.write("云雀笔记的产品介绍");
    expect(card.text).toContain("云雀笔记的产品介绍");
    expect(await world.click(card, "通过")).toEqual({ toast: { type: "success", content: "T1 已通过" } });
  },
);

test("an event that cannot be committed gets a 500, and Feishu's retry gets it in", async () => {
  const { world } = await open();
  world.store.db.exec("CREATE TRIGGER fault BEFORE INSERT ON inbox BEGIN SELECT RAISE(ABORT, 'fault'); END");
  const asked = await world.say("@bot /board", { push: false });
  expect(await world.feishu.redeliver(asked.id)).toBe(500);
  world.store.db.exec("DROP TRIGGER fault");
  await world.message("还没有任务");
});

test("what is malformed, or for another app, is acknowledged and dropped", async () => {
  const { world, sockets } = await open();
  const header = { event_id: "e", event_type: "im.chat.member.bot.added_v1" };
  const envelopes = [
    {},
    { header, event: { chat_id: 1 } },
    { header: { ...header, app_id: "cli_other" }, event: { chat_id: "oc_1" } },
  ];
  for (const payload of ["{oops", "", "[]", "null", "0", ...envelopes.map((value) => JSON.stringify(value))]) {
    expect(await sockets.deliverText(payload), payload).toMatchObject({ status: 200 });
  }
  expect(world.store.value("SELECT count(*) FROM inbox")).toBe(0);
  expect(world.bot().log()).toContain("a malformed event was dropped");
  await expectWorking(world);
});

test.for([
  [{ code: 1, msg: "system busy" }, true, "1 system busy"],
  [{ code: 1000040350 }, true, "1000040350"],
  [{ code: 403 }, false, "403"],
  [{ code: 0 }, true, "no address"],
  [{ status: 502 }, true, "HTTP 502"],
] as const)(
  "after a drop, discovery is tried again through %j, and nothing said meanwhile is lost",
  async ([fault, hasData, why]) => {
    const { world, sockets } = await open();
    world.feishu.switches.discoveryErrorHasData = hasData;
    sockets.discoveryFault = fault;
    sockets.drop();
    await world.say("@bot /board");
    await healthBecomes(world, 503, why);
    sockets.discoveryFault = undefined;
    await world.message("还没有任务");
    await healthBecomes(world, 200, "ok");
  },
);

test.for(["refuse", "stall"] as const)("a handshake that Feishu chooses to %s is tried again", async (fault) => {
  const { world, sockets } = await open({ started: false, config: IMPATIENT });
  sockets.handshakeFault = fault;
  await world.start();
  await healthBecomes(world, 503, "handshake");
  sockets.handshakeFault = undefined;
  await expectWorking(world);
  expect(world.bot().log()).not.toContain("ticket");
});

test.for([true, false])(
  "pings keep a socket, and their silence ends it (settings in pongs: %s)",
  async (pongHasConfig) => {
    const { world, sockets } = await open({ started: false, config: IMPATIENT });
    world.feishu.limits.pingSeconds = 0.2;
    world.feishu.switches.pongHasConfig = pongHasConfig;
    await world.start();
    const [first] = sockets.peers;
    const since = Date.now();
    await until(() => first && first.pings > 6);
    expect(Date.now() - since).toBeGreaterThan(600);
    sockets.blackHole();
    await until(() => world.bot().log().includes("stopped answering pings"));
    await expectWorking(world);
    expect(sockets.peers).not.toContain(first);
  },
);

test("a wrong secret is named in the greeting, and appears nowhere even if Feishu quotes it", async () => {
  const secret = "a-wrong-secret-that-must-stay-secret";
  const { world, sockets } = await open({ env: { FEISHU_APP_SECRET: secret } });
  await healthBecomes(world, 503, "514");
  const program = await serve({ ...world.env, LARKCREW_HOME: tempFolder() });
  onTestFinished(async () => void (await program.signal("SIGKILL")));
  expect(program.output.stdout).toMatch(/长连接.*514 auth failed/);
  sockets.discoveryFault = { code: 514, msg: `${secret} is wrong` };
  await healthBecomes(world, 503, "[redacted] is wrong");
  expect(await program.signal("SIGTERM")).toBe(0);
  expect(world.bot().log() + program.output.stdout + program.output.stderr).not.toContain(secret);
});

test("a malformed app id is refused by name", async () => {
  const { world } = await open({ started: false, env: { FEISHU_APP_ID: "cli_a1b2" } });
  expect(await world.cli("serve")).toMatchObject({ code: 1, stderr: expect.stringMatching(/FEISHU_APP_ID.*cli_a1b2/) });
});

test.for(["before", "after"])("killed %s the commit, with no acknowledgement out, it makes one task", async (when) => {
  const { world, sockets } = await open({ built: true });
  // The write lock keeps the bot from committing.
  if (when === "before") world.store.db.exec("BEGIN IMMEDIATE");
  else for (const peer of sockets.peers) peer.losesAcks = true;
  const said = world.say("@bot /write 产品介绍");
  await (when === "before" ? sleep(300) : until(() => world.status()));
  await world.bot().kill();
  await said;
  if (when === "before") world.store.db.exec("ROLLBACK");
  expect([world.feishu.undelivered, world.store.value("SELECT count(*) FROM inbox")]).toEqual([
    1,
    Number(when === "after"),
  ]);
  await world.start();
  await world.review();
  await world.settled();
  expect(world.store.value("SELECT count(*) FROM tasks")).toBe(1);
  expect(world.fromBot()).toHaveLength(2);
});

test("stopping lets an event under way be acknowledged, then closes for good", async () => {
  const { world, sockets } = await open({ started: false });
  let commit: ((nothing: undefined) => void) | undefined;
  const socket = await listener(world, () => new Promise((resolve) => (commit = resolve)));
  const status = world.feishu.redeliver((await world.say("早", { push: false })).id);
  await until(() => commit);
  const stopped = socket.stop();
  await sleep(50);
  commit?.(undefined);
  await stopped;
  expect(await status).toBe(200);
  await sleep(400);
  expect([sockets.peers.length, sockets.discoveries]).toEqual([0, 1]);
});

test("stopping does not wait for a handshake that hangs", async () => {
  const { world, sockets } = await open({ config: { feishu: { timeout_seconds: 3600 } } });
  sockets.handshakeFault = "stall";
  sockets.drop();
  await until(() => sockets.discoveries === 2);
  await sleep(100);
  await world.bot().stop();
  expect(sockets.peers).toEqual([]);
});

test("the playground gives each event to one connection, and retries one that is acknowledged late", async () => {
  const { world } = await open({ started: false });
  const heard: string[] = [];
  let delayMs = 0;
  for (const name of ["a", "b"]) await listener(world, () => sleep(heard.push(name) && delayMs, undefined));
  for (let count = 0; count < 40; count++) await world.say("早");
  expect([heard.length, new Set(heard).size]).toEqual([40, 2]);

  [world.feishu.limits.answerMs, delayMs] = [20, 200];
  await world.say("早");
  expect(world.feishu.undelivered).toBe(1);
  [world.feishu.limits.answerMs, delayMs] = [20_000, 0];
  await until(() => world.feishu.undelivered === 0);
  expect(heard).toHaveLength(42);
});

test("the embedded playground can use the long connection too", async () => {
  const program = await serve({ LARKCREW_HOME: tempFolder(), FEISHU_CONNECTION_MODE: "websocket" });
  onTestFinished(async () => void (await program.signal("SIGKILL")));
  expect((await fetch(`${program.url}/healthz`)).status).toBe(200);
  expect(program.output.stderr).toContain("the long connection is up");
});
