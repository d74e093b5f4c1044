import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until } from "../support/world.ts";
import { startRelay } from "./relay.ts";

test("a person plays the model through files, however slowly, and can correct a bad answer", async () => {
  const folder = tempFolder();
  const relay = await startRelay({ folder, report: () => {}, heartbeatMs: 20 });
  onTestFinished(relay.close);
  const read = (name: string) =>
    until(() => existsSync(join(folder, name)) && readFileSync(join(folder, name), "utf8"));
  const answer = (name: string, text: string) => writeFileSync(join(folder, `${name}.answer.yaml`), text);
  const world = await startWorld({ env: { LARKCREW_MODEL_URL: relay.url }, config: { model: { stall_seconds: 1.5 } } });

  await world.say("@bot /write 春游通知");
  expect(await read("001.request.txt")).toMatch(/--- write_file\n.*"content".*= system =.*= user =.*春游通知/s);
  answer("001", "calls: [{ tool: write_fiel }]");
  expect(await read("001.error.txt")).toMatch(/Not a tool of this request.*write_file.*calls\[0\]\.tool/s);
  await sleep(1600);
  answer("001", "text: 好的\ncalls:\n  - tool: write_file\n    input: { path: 通知.md, content: 周六出发 }");

  const second = await read("002.request.txt");
  const line = Number(/goes on from request 001.* line (\d+)/.exec(second)?.[1]);
  expect(second.split("\n").slice(line - 1, line + 2)).toEqual([
    "======== assistant ========",
    "好的",
    '[call_001_1] write_file {"path":"通知.md","content":"周六出发"}',
  ]);
  expect(existsSync(join(folder, "001.error.txt"))).toBe(false);
  await world.bot().stop();
  expect(await read("002.error.txt")).toContain("stopped waiting");

  const picture = { type: "image_url", image_url: { url: `data:image/png;base64,${btoa("pixels")}` } };
  const plain = await fetch(`${relay.url}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ messages: [{ role: "user", content: [picture] }] }),
  });
  expect(readFileSync(/\[picture: (.*\.png)\]/.exec(await read("003.request.txt"))?.[1] ?? "", "utf8")).toBe("pixels");
  answer("003", '{ "text": "一张图" }');
  expect((await plain.json()).choices).toEqual([
    { index: 0, message: { role: "assistant", content: "一张图" }, finish_reason: "stop" },
  ]);
});
