import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { recommendedScopes } from "../../src/feishu/api/index.ts";
import { startPlayground } from "../../src/playground/index.ts";
import { sha256 } from "../../src/store/files.ts";
import { openStore } from "../../src/store/open.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { needs } from "../support/needs.ts";
import { launch, runProgram } from "../support/program.ts";
import { HEALTHY_APP, makeCertificate, startJsonServer } from "../support/scripted-server.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { APP_ID, MODEL_KEY, until } from "../support/world.ts";

const SECRET = "a-secret-from-the-scan";

function homeWith(domain: string, dotEnv = "", yaml = "", more = {}) {
  const home = writeFiles(tempFolder(), {
    ".env": `FEISHU_DOMAIN=${domain}\n${dotEnv}`,
    "config.yaml": `language: en\n${yaml}`,
  });
  const env = { LARKCREW_HOME: home, ...more };
  return {
    home,
    env,
    setup: (...answers: string[]) => runProgram(["setup"], env, answers.map((answer) => `${answer}\n`).join("")),
    saved: () => parseEnv(readFileSync(join(home, ".env"), "utf8")),
  };
}

async function startServices() {
  const playground = await startPlayground({ language: "en", appId: APP_ID });
  const model = await startModelServer(({ authorization = "" }) =>
    authorization.endsWith(MODEL_KEY)
      ? call("ping", { word: "lark" })
      : { status: 401, message: `bad ${authorization}` },
  );
  onTestFinished(playground.close);
  onTestFinished(model.close);
  return { domain: playground.domain, secret: playground.credentials.appSecret, model };
}

async function startAccounts(poll: () => object | undefined, dotEnv = "") {
  const certificate = makeCertificate();
  const begun = { verification_uri_complete: "https://127.0.0.1/confirm", device_code: "d", interval: 0.01 };
  const domain = await startJsonServer(
    (path, body) => (path.startsWith("/open-apis") ? HEALTHY_APP : body.includes("action=begin") ? begun : poll()),
    certificate,
  );
  return homeWith(domain, dotEnv, "", { NODE_EXTRA_CA_CERTS: certificate.path });
}

test("pasted credentials mend a half-set app, after slips, and no secret is shown", async () => {
  const { domain, secret, model } = await startServices();
  const { home, setup, saved } = homeWith(domain, `MINE=kept\nFEISHU_APP_ID=${APP_ID}\n`);
  const { code, stdout, stderr } = await setup(
    ...["9", "２", secret, APP_ID, "a-wrong-secret", "retry", ` FEISHU_APP_ID="${APP_ID}" `, `'${secret}'`],
    ...[
      "custom",
      model.url,
      "scripted",
      "sk-a-wrong-key",
      "1",
      "6",
      `${model.url}/chat/completions`,
      "scripted",
      MODEL_KEY,
    ],
  );
  expect([code, stderr]).toEqual([0, ""]);
  expect(saved()).toMatchObject({ MINE: "kept", FEISHU_APP_SECRET: secret, LARKCREW_MODEL_KEY: MODEL_KEY });
  for (const hidden of [secret, MODEL_KEY, "a-wrong-secret", "sk-a-wrong-key"]) expect(stdout).not.toContain(hidden);
  expect(stdout).toMatch(/numbers above.*16 hex digits.*10014.*The key is wrong.*card\.action\.trigger/s);
  expect(stdout).not.toContain("add Bot");
  expect(JSON.parse(stdout.trim().split("\n").at(-1) ?? "")).toEqual(recommendedScopes());
  const store = openStore(join(home, "larkcrew.db"));
  onTestFinished(() => store.close());
  expect(JSON.stringify(store.all("SELECT * FROM settings"))).toContain(
    sha256(/\/admin (\w+)/.exec(stdout)?.[1] ?? ""),
  );

  const before = saved();
  expect((await setup("", "")).code).toBe(0);
  expect(saved()).toEqual(before);
});

test("the chosen provider goes ahead of an earlier key, and an override is named", async () => {
  const { domain, model } = await startServices();
  const yaml = `providers: { deepseek: { url: "${model.url}" }, moonshot: { url: "${model.url}" } }`;
  const { setup, saved } = homeWith(domain, "DEEPSEEK_API_KEY=sk-earlier\n", yaml, { MOONSHOT_API_KEY: "sk-stale" });
  const { code, stdout } = await setup("skip", "moonshot", MODEL_KEY);
  expect(code).toBe(0);
  expect(saved()).toMatchObject({
    DEEPSEEK_API_KEY: "sk-earlier",
    MOONSHOT_API_KEY: MODEL_KEY,
    LARKCREW_MODEL: "moonshot",
  });
  expect(stdout).toMatch(/MOONSHOT_API_KEY is also set in the environment.*playground/s);
});

test("input that ends inside a step writes nothing", async () => {
  const { domain } = await startServices();
  const { home, setup, saved } = homeWith(domain);
  expect(await setup("paste", APP_ID)).toMatchObject({ code: 1, stdout: expect.stringContaining("unfinished") });
  expect(saved()).toEqual({ FEISHU_DOMAIN: domain });
  expect(existsSync(join(home, "larkcrew.db"))).toBe(false);
});

test("a scan asks for our scopes, events and callback, and leaves the old app's webhook behind", async (context) => {
  needs(context, "openssl");
  const polls = [{ error: "authorization_pending" }, { client_id: APP_ID, client_secret: SECRET }];
  const { setup, saved } = await startAccounts(() => polls.shift(), "FEISHU_ENCRYPT_KEY=old-app-key\n");
  const { code, stdout } = await setup("scan", "skip");
  expect(code).toBe(0);
  expect(saved()).toMatchObject({
    FEISHU_APP_ID: APP_ID,
    FEISHU_APP_SECRET: SECRET,
    FEISHU_CONNECTION_MODE: "websocket",
  });
  const addons = new URL(/https:\S+confirm\S+/.exec(stdout)?.[0] ?? "").searchParams.get("addons") ?? "";
  expect(JSON.parse(gunzipSync(Buffer.from(addons, "base64url")).toString())).toEqual({
    preset: false,
    ...recommendedScopes(),
    events: { items: { tenant: ["im.message.receive_v1", "im.chat.member.bot.added_v1"] } },
    callbacks: { items: ["card.action.trigger"] },
  });
  expect(stdout).toContain("█");
  expect(stdout).not.toMatch(new RegExp(`${SECRET}|Callback Configuration`));
});

test.for([
  ["expired_token", "has expired"],
  ["access_denied", "did not finish (access_denied)"],
])("a scan that ends in %s falls back to pasting", async ([error, said], context) => {
  needs(context, "openssl");
  const { setup, saved } = await startAccounts(() => ({ error }));
  expect(await setup("scan", APP_ID, SECRET, "skip")).toMatchObject({ code: 0, stdout: expect.stringContaining(said) });
  expect(saved()).toMatchObject({ FEISHU_APP_SECRET: SECRET });
});

test.for([
  ["while the code waits", undefined, "Scan this", undefined],
  ["after the scan", { client_id: APP_ID, client_secret: SECRET }, "Step 2", SECRET],
] as const)("Ctrl-C %s keeps just what was finished", async ([, poll, awaited, kept], context) => {
  needs(context, "openssl");
  const { env, saved } = await startAccounts(() => poll);
  const { child, output, signal } = launch(["setup"], env);
  child.stdin.write("1\n");
  await until(() => output.stdout.includes(awaited));
  expect(await signal("SIGINT")).toBe(130);
  expect((saved() as Record<string, string>).FEISHU_APP_SECRET).toBe(kept);
});
