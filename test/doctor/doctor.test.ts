import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Locales } from "../../src/base/text/locale.ts";
import { quotaMonth } from "../../src/chat/outbound/api-quota.ts";
import { checkFeishu } from "../../src/doctor/feishu.ts";
import { judgeSpace } from "../../src/doctor/machine.ts";
import { checkModels, checkSearch } from "../../src/doctor/services.ts";
import { recommendedScopes } from "../../src/feishu/api/index.ts";
import { credentialsOf, locate } from "../../src/runtime.ts";
import { readDraft } from "../../src/setup/draft.ts";
import { openStore } from "../../src/store/open.ts";
import { call, forever, type Reply, startModelServer } from "../support/model-server.ts";
import { type Env, runProgram } from "../support/program.ts";
import { HEALTHY_APP, scopeList, startJsonServer } from "../support/scripted-server.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { APP_ID, MODEL_KEY, startWorld, until } from "../support/world.ts";

const PING = call("ping", { word: "lark" });

async function doctor(env: Env) {
  const { code, stdout, stderr } = await runProgram(["doctor", "--json"], env);
  expect(stderr).toBe("");
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  expect(checks.filter(({ status, fix }) => status !== "ok" && !fix)).toEqual([]);
  expect(stdout).not.toMatch(/\{\w+\}/);
  const having = (wanted: string) => checks.filter(({ status }) => status === wanted).map(({ check }) => check);
  return { stdout, passed: having("ok"), notes: having("note"), failed: having("fail") };
}

function configWith(variables: Record<string, string>) {
  const home = tempFolder();
  return readDraft(locate({ LARKCREW_HOME: home, ...variables }, home));
}

const troubles = (findings) =>
  findings.filter(({ status }) => status !== "ok").map(({ status, check, fix }) => `${status} ${check} ${fix.key}`);

test("beside a running bot it follows what has arrived, sends nothing, and finds what breaks", async () => {
  const world = await startWorld({
    script: ({ tools }) => (tools.includes("ping") ? PING : undefined),
    config: { feishu: { monthly_calls: 1000 } },
    transport: "websocket",
  });
  const fresh = await doctor(world.env);
  expect(fresh.failed).toEqual(["message"]);
  expect(fresh.notes).toEqual(expect.arrayContaining(["click", "bare", "admin", "search"]));
  expect(world.feishu.messages()).toEqual([]);

  await world.click(await world.write(), "通过");
  await world.ask(`@bot ${/\/admin \w+/.exec((await world.cli("admin-code")).stdout)?.[0]}`);
  await world.say("通过", { quote: await world.message("交付") });
  await world.settled();
  const setCalls = (count: number) =>
    world.store.saveSetting(`calls:${APP_ID}:${quotaMonth({ now: Date.now } as never)}`, count);
  setCalls(800);
  const used = await doctor(world.env);
  expect(used.failed).toEqual([]);
  expect(used.notes).toContain("calls");
  expect(used.passed).toEqual(
    expect.arrayContaining([
      "bot",
      "connection",
      "scopes",
      "message",
      "click",
      "bare",
      "admin",
      "model",
      "disk",
      "database",
    ]),
  );

  setCalls(1000);
  world.store.run("UPDATE outbox SET state = 'failed' WHERE id = 1");
  for (const scope of ["im:resource", "im:chat:read"]) world.feishu.scopes.delete(scope);
  world.model.script = () => ({ status: 401, message: `${MODEL_KEY} ${world.env.FEISHU_APP_SECRET}` });
  const broken = await doctor({ ...world.env, FEISHU_ENCRYPT_KEY: "a-key-with-no-token" });
  expect(broken.failed).toEqual(["connection", "scopes", "outbox", "calls", "model"]);
  expect(broken.stdout).toMatch(/缺少 FEISHU_VERIFICATION_TOKEN.*缺少 im:resource.*缺少 im:chat:read/s);
  for (const secret of [MODEL_KEY, world.env.FEISHU_APP_SECRET]) expect(broken.stdout).not.toContain(secret);
});

const scopesBut = (lacking: string, ...wider: string[]) =>
  scopeList([...recommendedScopes().scopes.tenant.filter((name) => name !== lacking), ...wider]);

test.for([
  ["/nothing", {}, []],
  ["/auth/", { code: 10014 }, ["fail credentials remedy.credentials"]],
  ["/auth/", { code: 0 }, ["fail credentials remedy.network"]],
  ["/bot/", { code: 0, bot: { activate_status: 0 } }, ["fail bot remedy.bot"]],
  ["/bot/", { code: 99991401 }, ["fail bot remedy.ip"]],
  ["/bot/", { code: 99991403 }, ["fail bot remedy.quota"]],
  ["/ws/", { code: 1000040350 }, ["fail connection remedy.connection"]],
  ["/scopes", scopesBut("im:message:send_as_bot"), ["fail scopes remedy.scope"]],
  ["/scopes", scopesBut("im:message.p2p_msg:readonly"), ["fail scopes remedy.scope"]],
  ["/scopes", scopesBut("im:message:send_as_bot", "im:message"), []],
  ["/scopes", { code: 99991400 }, ["note scopes remedy.scopes_unknown"]],
  ["/scopes", scopesBut("wiki:node:read"), ["note scopes remedy.scope"]],
] as const)("Feishu's answer to %s, case %#", async ([part, answer, expected]) => {
  const domain = await startJsonServer((path) => (path.includes(part) ? answer : HEALTHY_APP));
  const config = configWith({ FEISHU_DOMAIN: domain, FEISHU_APP_ID: APP_ID, FEISHU_APP_SECRET: "secret" });
  expect(troubles(await checkFeishu(credentialsOf(config), new Locales().get()))).toEqual(expected);
});

test.for<[Reply, string]>([
  [{ text: "pong" }, "tools"],
  [call("ping", {}), "tools"],
  [{ status: 402, message: "pay" }, "no_balance"],
  [{ status: 404, message: "no such model" }, "unknown_model"],
  [{ status: 500, message: "down" }, "model_address"],
])("a model that answers %j fails", async ([reply, remedy]) => {
  const model = await startModelServer(() => reply);
  onTestFinished(model.close);
  const config = configWith({ LARKCREW_MODEL_URL: model.url, LARKCREW_MODEL: "scripted" });
  expect(troubles(await checkModels(config, []))).toEqual([`fail model remedy.${remedy}`]);
});

test("a role whose provider has no key fails, and names the variable", async () => {
  const model = await startModelServer(() => PING);
  onTestFinished(model.close);
  const config = configWith({ LARKCREW_MODEL_URL: model.url, LARKCREW_MODEL: "scripted" });
  const findings = await checkModels(config, [{ id: "writer", model: "anthropic" }]);
  expect(troubles(findings)).toEqual(["fail model remedy.role_key"]);
  expect(new Locales().get("en").say(findings.at(-1).fix)).toContain("Set ANTHROPIC_API_KEY");
});

test.for([
  [{ results: [{ url: "https://example.com/" }] }, "ok"],
  [{ results: [] }, "fail"],
  [{ error: "bad key" }, "fail"],
] as const)("a search that answers %j is %s", async ([answer, status]) => {
  const config = configWith({
    LARKCREW_SEARCH_PROVIDER: "searxng",
    LARKCREW_SEARCH_URL: await startJsonServer(() => answer),
  });
  expect(await checkSearch(config)).toMatchObject([{ status }]);
});

test("services that never answer are failures, not a hang", async () => {
  const model = await startModelServer(forever);
  onTestFinished(model.close);
  const { failed } = await doctor({
    LARKCREW_HOME: writeFiles(tempFolder(), {
      "config.yaml": "feishu: { timeout_seconds: 0.2 }\nmodel: { stall_seconds: 0.2 }",
    }),
    FEISHU_DOMAIN: await startJsonServer(() => undefined),
    FEISHU_APP_ID: APP_ID,
    FEISHU_APP_SECRET: "secret",
    LARKCREW_MODEL_URL: model.url,
    LARKCREW_MODEL: "scripted",
  });
  expect(failed).toEqual(["credentials", "message", "model"]);
});

test("a machine with nothing optional gets only notes", async () => {
  const home = writeFiles(tempFolder(), { "config.yaml": "language: en", "fonts.conf": "<fontconfig/>" });
  const { code, stdout } = await runProgram(["doctor"], {
    LARKCREW_HOME: home,
    PATH: home,
    FONTCONFIG_FILE: join(home, "fonts.conf"),
  });
  expect(code).toBe(0);
  // These two are also looked for outside the PATH, so their status is the machine's.
  expect(stdout).toMatch(/^. LibreOffice.*^. Tesseract/ms);
  expect(stdout.match(/(?<=^! )(?!LibreOffice|Tesseract)[\w ]+/gm)).toEqual([
    "Credentials",
    "Model",
    "Web search",
    "Sandbox",
    "Fonts",
  ]);
});

test("broken settings and a damaged database are both reported", async () => {
  const home = tempFolder();
  const path = join(home, "larkcrew.db");
  const store = openStore(path);
  const page = store.value<number>("SELECT rootpage FROM sqlite_schema WHERE name = 'outbox'") ?? 0;
  store.close();
  const file = openSync(path, "r+");
  writeSync(file, "x".repeat(4096), (page - 1) * 4096);
  closeSync(file);
  const { failed, stdout } = await doctor({ LARKCREW_HOME: home, FEISHU_APP_ID: APP_ID });
  expect(failed).toEqual(["settings", "database"]);
  expect(stdout).toContain("FEISHU_APP_SECRET");
});

test("little space is a note, and almost none a failure", () => {
  expect([2000, 500, 100].map((megabytes) => judgeSpace("/", megabytes * 2 ** 20).status)).toEqual([
    "ok",
    "note",
    "fail",
  ]);
});

test("a message that is held up is a note, a failed one a failure, and one given up neither", async () => {
  const world = await startWorld({ script: () => PING });
  let code = 230027;
  world.feishu.intercept(({ name, body }) => (name === "reply" && body.content ? { code } : undefined));
  await world.say("@bot /help");
  await until(() => world.store.value("SELECT attempts FROM outbox"));
  expect((await doctor(world.env)).notes).toContain("outbox");
  code = 230002;
  await world.ask("@bot /help");
  expect((await doctor(world.env)).failed).toEqual(["outbox"]);
  await world.cli("outbox", "drop", "--all");
  expect((await doctor(world.env)).failed).toEqual([]);
});
