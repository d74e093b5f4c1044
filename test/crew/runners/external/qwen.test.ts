import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT, shipped } from "../../../../src/base/paths.ts";
import { call, DRAFT, FILE, MENDED, startModelServer } from "../../../support/model-server.ts";
import { needs } from "../../../support/needs.ts";
import { writeFiles } from "../../../support/shell.ts";
import { tempFolder } from "../../../support/temp.ts";
import { startWorld, until } from "../../../support/world.ts";

test("the real Qwen Code, in the example role, takes a task over ACP through review to delivery", async (context) => {
  needs(context, "bubblewrap");
  const steps = [
    call("write_file", { file_path: `/workspace/${FILE}`, content: DRAFT }),
    call("mcp__larkcrew__kanban_complete", { summary: "千问写好了" }),
  ];
  const model = await startModelServer(() => steps.shift() ?? { text: "Done." });
  context.onTestFinished(model.close);
  const user = writeFiles(tempFolder(), {
    ".qwen/settings.json": readFileSync(shipped("examples/qwen-settings.json"), "utf8"),
  });
  const watch = writeFiles(tempFolder(), {
    "guard.cjs": readFileSync(join(import.meta.dirname, "loopback-only.cjs"), "utf8"),
  });
  const role = readFileSync(shipped("examples/roles/qwen.md"), "utf8").replace(
    "env: [",
    `write_paths: [${watch}]\nenv: [NODE_OPTIONS=--require ${watch}/guard.cjs, `,
  );
  const world = await startWorld({
    built: true,
    prepare: (home) => writeFiles(home, { "roles/writer.md": role }),
    env: {
      HOME: user,
      PATH: `${join(PACKAGE_ROOT, "node_modules/.bin")}:${process.env.PATH}`,
      QWEN_ROLE_URL: model.url,
      QWEN_ROLE_KEY: "sk-the-role's-own",
      QWEN_ROLE_MODEL: "scripted",
    },
  });

  await world.say("@bot /write 产品介绍");
  await expect
    .poll(() => world.store.all("SELECT outcome, error FROM runs WHERE ended_at IS NOT NULL")[0], { timeout: 90_000 })
    .toEqual({ outcome: "completed", error: null });
  const card = await world.review();
  expect(world.deliveries()).toEqual([]);
  await world.click(card, "通过");
  await until(() => world.deliveries().length > 0);
  await world.settled();

  expect(world.deliveries()[0].text).toContain("千问写好了");
  expect(Object.values(world.archived())).toContain(MENDED);
  expect(model.requests[0].authorization).toBe("Bearer sk-the-role's-own");
  expect(JSON.stringify(model.requests[0].messages)).toContain("# Task T1: 产品介绍");
  expect((await world.cli("kanban", "log", "T1")).stdout).toMatch(/Allowed \(edit\).*产品介绍/);
  expect(new Set(readFileSync(join(watch, "hosts.log"), "utf8").trim().split("\n"))).toEqual(new Set(["127.0.0.1"]));
}, 150_000);
