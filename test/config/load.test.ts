import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { phraseOf } from "../../src/base/text/locale.ts";
import { loadConfig } from "../../src/config/load.ts";
import { locate } from "../../src/runtime.ts";
import { tempFolder } from "../support/temp.ts";

function load(yaml: string, variables = {}, dotEnv = "") {
  const root = tempFolder();
  writeFileSync(join(root, "config.yaml"), yaml);
  writeFileSync(join(root, ".env"), dotEnv);
  const { home, env, locales } = locate({ LARKCREW_HOME: root, ...variables }, tempFolder());
  try {
    return loadConfig(home, env, locales);
  } catch (error) {
    return locales.get("en").say(phraseOf(error));
  }
}

test("the environment overrides .env, which overrides config.yaml, which overrides the defaults", () => {
  const yaml = "concurrency: 2\nadmins:\nserver: { host: a, port: 1 }\nlimits: { run_steps: 5 }";
  expect(load(yaml, { LARKCREW_PORT: "3" }, "\ufeffLARKCREW_HOST=b\r\nLARKCREW_PORT=2\r\n")).toMatchObject({
    concurrency: 2,
    admins: [],
    server: { host: "b", port: 3 },
    limits: { run_steps: 5, run_minutes: 30 },
  });
});

test.for(["\n  \n", "\r\n\t\r\n", "\n\u3000\n", "\n  # a='b\n", "\n端口\n", "\r"])(
  "a .env loses no variable after %j",
  (gap) => {
    expect(load("", {}, `LARKCREW_HOST=b${gap}LARKCREW_PORT='2'\n`)).toMatchObject({ server: { host: "b", port: 2 } });
  },
);

test("a settings file's lines may end in a bare carriage return", () => {
  expect(load("# 并发\rconcurrency: 2\r")).toMatchObject({ concurrency: 2 });
});

test("a model URL pasted whole is cut back to its base", () => {
  const env = { LARKCREW_MODEL_URL: "http://127.0.0.1:1/v1/chat/completions/", LARKCREW_MODEL: "m" };
  expect(load("", env)).toMatchObject({ model: { url: "http://127.0.0.1:1/v1" } });
});

test.for([
  ["concurency: 2", {}, /concurency \(.*config.yaml\): .*did you mean concurrency\?/],
  ["limits: { run_steps: 0 }", {}, /limits.run_steps .*whole number above 0/],
  ["timezone: 北京", {}, /timezone .*Asia\/Shanghai/],
  ["admins: ou_1", {}, /admins .*list of open ids/],
  ["server: 3000", {}, /server .*indented/],
  ["admins: [a\nfeishu: { app_secret: hunter2 }", {}, /^(?!.*hunter2).*not valid YAML.*line \d/s],
  ["", { LARKCREW_PORT: "http" }, /server.port \(LARKCREW_PORT\): must be a port/],
  ["", { FEISHU_APP_ID: "cli_1" }, /feishu.app_secret \(FEISHU_APP_SECRET\): set both/],
  ["", { FEISHU_DOMAIN: "open.feishu.cn" }, /FEISHU_DOMAIN.*feishu, lark or/],
  ["search: { provider: tavily }", {}, /search.key \(LARKCREW_SEARCH_KEY\)/],
  ["prices: { m: { input: 1, ouput: 2 } }", {}, /did you mean output/],
  ["", { LARKCREW_MODEL_KEY: "k" }, /LARKCREW_MODEL_URL.*\n.*\(LARKCREW_MODEL\)/],
] as const)("%j with %j is refused with the key and the fix", ([yaml, env, message]) => {
  expect(load(`language: en\n${yaml}`, env)).toMatch(message);
});
