import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PROXY_PASSWORD, PROXY_TOKEN, startProxy } from "../support/proxy.ts";
import { FEISHU_ALIAS, startWorld, type World } from "../support/world.ts";

const portOf = (url: string) => Number(new URL(url).port);
const health = async (world: World) => (await fetch(`${world.bot().url}/healthz`)).text();

async function behindProxy(config = {}) {
  const world = await startWorld({ transport: "websocket", started: false, config });
  const proxy = await startProxy({
    [`${FEISHU_ALIAS}:80`]: portOf(world.playground.domain),
    "model.test:80": portOf(world.model.url),
  });
  Object.assign(world.env, { FEISHU_DOMAIN: `http://${FEISHU_ALIAS}`, LARKCREW_MODEL_URL: "http://model.test/v1" });
  return { world, proxy };
}

test("with a proxy named in .env, the API, the socket and the model all go through it", async () => {
  const { world, proxy } = await behindProxy();
  writeFileSync(join(world.home, ".env"), `http_proxy=${proxy.url}\n`);
  await world.start();
  expect((await world.click(await world.write(), "通过")).toast?.type).toBe("success");
  await world.message("已交付");
  await world.settled();
  expect(world.files()).toHaveLength(1);
  expect(new Set(proxy.asked.map((target) => target.replace(/:80$/, "")))).toEqual(
    new Set([FEISHU_ALIAS, "model.test"]),
  );
});

test("loopback is reached directly, whatever the settings or the process say", async () => {
  const proxy = await startProxy();
  vi.stubEnv("http_proxy", proxy.url);
  vi.stubEnv("no_proxy", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const world = await startWorld({ transport: "websocket", env: { HTTP_PROXY: proxy.url } });
  await world.write();
  expect(proxy.asked).toEqual([]);
});

test("NO_PROXY takes Feishu off the proxy", async () => {
  const { world, proxy } = await behindProxy();
  Object.assign(world.env, { HTTP_PROXY: proxy.url, NO_PROXY: FEISHU_ALIAS });
  await world.start();
  expect(await health(world)).toContain("disconnected");
  expect(proxy.asked).toEqual([]);
});

test.for([
  ["lark", "open.larksuite.com:443"],
  ["feishu", "open.feishu.cn:443"],
])("FEISHU_DOMAIN=%s asks for %s, for the API and for discovery", async ([FEISHU_DOMAIN, target]) => {
  const { world, proxy } = await behindProxy();
  Object.assign(world.env, { FEISHU_DOMAIN, HTTPS_PROXY: proxy.url });
  await world.start();
  expect(proxy.asked.slice(0, 2)).toEqual([target, target]);
  expect(world.bot().log()).toMatch(/HTTP 403.*who the bot is.*\n.*HTTP 403.*long connection is down/);
});

test("a refused password shows as 407, and is quoted nowhere", async () => {
  const { world, proxy } = await behindProxy();
  world.env.HTTP_PROXY = proxy.url.replace("crew:", "stranger:");
  await world.start();
  const said = (await health(world)) + world.bot().log();
  expect(said).toContain("HTTP 407");
  for (const secret of [PROXY_PASSWORD, encodeURIComponent(PROXY_PASSWORD), PROXY_TOKEN.slice(-12)])
    expect(said).not.toContain(secret);
});

test("a proxy that never answers is given up on, and the bot connects once it does", async () => {
  const { world, proxy } = await behindProxy({ feishu: { timeout_seconds: 0.5 } });
  world.env.HTTP_PROXY = proxy.url;
  proxy.fault = "stall";
  await world.start();
  expect(await health(world)).toContain("timeout");
  proxy.fault = undefined;
  await vi.waitUntil(async () => (await health(world)).includes('"ok"'), 30_000);
});

test.for(["FEISHU_DOMAIN", "LARKCREW_MODEL_URL"])(
  "a proxy that %s cannot use is refused at the start",
  async (name) => {
    await startProxy();
    const env = { [name]: "https://a.test", HTTPS_PROXY: "socks5://127.0.0.1:1" };
    await expect(startWorld({ env })).rejects.toMatchObject({
      code: "bad_proxy",
      details: { variable: "HTTPS_PROXY" },
    });
  },
);
