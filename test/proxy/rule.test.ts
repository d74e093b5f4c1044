import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadDefinitions } from "../../src/config/definitions.ts";
import { proxyFor, proxyRuleOf } from "../../src/proxy/rule.ts";
import { locate, secretsOf } from "../../src/runtime.ts";
import { tempFolder } from "../support/temp.ts";

const BOTH = { HTTPS_PROXY: "http://secure.test:1", http_proxy: "plain.test:2" };

test.for([
  ["https://a.test", "", "secure.test:1"],
  ["wss://a.test", "", "secure.test:1"],
  ["http://a.test", "", "plain.test:2"],
  ["ws://a.test", "", "plain.test:2"],
  ["http://localhost:11434", "", undefined],
  ["https://127.8.0.1", "", undefined],
  ["http://[::1]:80", "", undefined],
  ["https://127.0.0.1.a.test", "", "secure.test:1"],
  ["https://a.test", "*", undefined],
  ["https://x.a.test", "b.test, A.TEST", undefined],
  ["https://a.test", "b.test，.a.test", undefined],
  ["https://x.a.test.", "*.a.test", undefined],
  ["https://data.test", "a.test,", "secure.test:1"],
  ["https://a.test", "a.test:443", undefined],
  ["https://a.test:8443", "a.test:443", "secure.test:1"],
  ["http://10.1.2.3", "10.0.0.0/8", undefined],
  ["http://10.1.2.3", "2.3,10.0.0.0/99,10.0.0.0/,::/64", "plain.test:2"],
  ["http://[fd00::1]:81", "[fd00::1]:81", undefined],
  ["http://[fd00::1]", "fd00::/8", undefined],
] as const)("%s with NO_PROXY=%s goes through %s", ([target, no_proxy, host]) => {
  expect(proxyFor(proxyRuleOf({ ...BOTH, no_proxy }), target)?.host).toBe(host);
});

test.for(["socks5://a.test:1080", "http://", "http://u:100%@a.test", "http://u:12/34@a.test", "not a proxy"])(
  "%s is refused by its variable's name, and only where it would be used",
  (HTTPS_PROXY) => {
    const refusal = expect.objectContaining({ code: "bad_proxy", details: { variable: "HTTPS_PROXY" } });
    expect(() => proxyFor({ HTTPS_PROXY }, "https://a.test")).toThrow(refusal);
    expect(proxyFor({ HTTPS_PROXY }, "https://localhost")).toBeUndefined();
  },
);

test("the rule is read from .env, yields to the environment in either case, and is never kept on disk", async () => {
  const home = tempFolder();
  writeFileSync(join(home, ".env"), "https_proxy=http://crew:hunter%402@a.test:1\n");
  const load = async (env = {}) =>
    (await loadDefinitions(locate({ LARKCREW_HOME: home, ...env }, tempFolder()))).config;
  for (const config of [await load(), await load()]) {
    expect(proxyFor(config.proxy, "https://b.test")?.host).toBe("a.test:1");
    expect(secretsOf(config)).toEqual(expect.arrayContaining(["hunter@2", "hunter%402", btoa("crew:hunter@2")]));
  }
  expect(readFileSync(join(home, ".definitions.json"), "utf8")).not.toContain("hunter");
  expect(proxyFor((await load({ HTTPS_PROXY: "c.test:3" })).proxy, "https://b.test")?.host).toBe("c.test:3");
  expect(proxyFor((await load({ HTTPS_PROXY: "" })).proxy, "https://b.test")).toBeUndefined();
});
