import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { expect, test } from "vitest";
import { accountsHost, consoleUrl } from "../../src/feishu/hosts.ts";
import { overridesOf, saveVariables } from "../../src/setup/env-file.ts";
import { cleanPasted, isToken } from "../../src/setup/pasted.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";

const envFile = (text: string) => join(writeFiles(tempFolder(), { ".env": text }), ".env");

test.for([" sk-1 ", '"sk-1",', "“sk-1”", "export MY_KEY='sk-1'", "App Secret：sk-1", "\u200bｓｋ-1\r", "Bearer sk-1"])(
  "%j is read as the value alone",
  (typed) => expect(cleanPasted(typed)).toBe("sk-1"),
);

test.for(["YWJj==", "ab_cd==", "id:secret", "qwen3:8b", "my_model:8b", "http://127.0.0.1/v1?a=b"])(
  "%s stays whole",
  (value) => expect(cleanPasted(value)).toBe(value),
);

test("a masked or broken secret is no token", () => {
  expect(["", "sk-****1", "a b", "密钥", "a'b"].filter(isToken)).toEqual([]);
});

test("saving keeps other lines and line ends, and leaves one private file", () => {
  const path = envFile("# 我的\r\nexport A=old\r\nOTHER=1\r\nA=older\r\nLAST=2");
  saveVariables(path, { A: "new", B: "x#$&y" });
  expect(readFileSync(path, "utf8")).toBe("# 我的\r\nexport A=new\r\nOTHER=1\r\nA=new\r\nLAST=2\r\nB='x#$&y'\r\n");
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(path, ".."))).toEqual([".env"]);
});

test("a value that spans lines survives, and a link stays a link", () => {
  const path = envFile('NOTE="one\nA=inside\nthree"\n');
  const link = join(tempFolder(), ".env");
  symlinkSync(path, link);
  saveVariables(link, { A: "new" });
  expect(parseEnv(readFileSync(path, "utf8"))).toEqual({ NOTE: "one\nA=inside\nthree", A: "new" });
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});

test("what would override a saved value is named, even when it is empty", () => {
  const warnings = overridesOf(
    { A: "1", B: "2", C: "3", D: "4" },
    { A: "", C: "3" },
    join(envFile("B=9\nC=9\n"), ".."),
  );
  expect(warnings.map(({ key, params }) => `${key} ${params?.name}`)).toEqual([
    "setup.overridden_by_env A",
    "setup.overridden_by_file B",
  ]);
});

test("each domain has its own accounts host and console", () => {
  expect(["feishu", "Lark", "https://open.corp.example/"].map(accountsHost)).toEqual([
    "accounts.feishu.cn",
    "accounts.larksuite.com",
    "accounts.corp.example",
  ]);
  expect(consoleUrl("lark", "cli_1")).toBe("https://open.larksuite.com/app/cli_1");
});
