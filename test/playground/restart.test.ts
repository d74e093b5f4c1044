import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { setUp, startReceiver, temporaryFolder } from "./harness.ts";

const moduleUrl = (path: string): string => JSON.stringify(new URL(path, import.meta.url).href);

/** Has a short conversation and is then killed, as the embedded playground is along with its bot. */
const DOOMED_PROGRAM = `
  import { Client } from "@larksuiteoapi/node-sdk";
  import { startPlayground } from ${moduleUrl("../../src/playground/index.ts")};
  const { feishu, domain, credentials, pageUrl } = await startPlayground({ language: "en", stateDir: process.argv[1] });
  const logger = { error() {}, warn() {}, info() {}, debug() {}, trace() {} };
  await new Client({ ...credentials, domain, logger }).im.message.create({
    params: { receive_id_type: "chat_id" },
    data: { receive_id: feishu.group.id, msg_type: "text", content: '{"text":"once"}', uuid: "u1" },
  });
  await feishu.attach({ from: feishu.people[1], name: "brief.txt", bytes: Buffer.from("kept") });
  process.send(pageUrl);
`;

test("after SIGKILL the messages, files, uuids, waiting events and page token are all there", async () => {
  const stateDir = join(temporaryFolder(), "state");
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", DOOMED_PROGRAM, stateDir], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [pageUrl] = await once(child, "message");
  child.kill("SIGKILL");
  await once(child, "exit");

  const { playground, feishu, send } = await setUp({ stateDir, now: Date.now });
  expect(new URL(playground.pageUrl).search).toBe(new URL(pageUrl).search);
  await send("text", { text: "once" }, { uuid: "u1" });
  expect(feishu.messages()).toMatchObject([
    { text: "once" },
    { file: { name: "brief.txt", bytes: Buffer.from("kept") } },
  ]);
  const bot = await startReceiver(playground);
  await playground.connect(bot.url);
  expect(bot.events).toMatchObject([{ signed: true, payload: { event: { message: { message_type: "file" } } } }]);
  const paths = [stateDir, ...readdirSync(stateDir).map((name) => join(stateDir, name))];
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test("the last port is used again if it is free, and a port that was asked for is never swapped", async () => {
  const stateDir = temporaryFolder();
  const first = (await setUp({ stateDir })).playground;
  await first.close();
  const second = (await setUp({ stateDir })).playground;
  expect(second.domain).toBe(first.domain);
  await second.close();

  const port = Number(new URL(first.domain).port);
  await setUp({ port });
  expect((await setUp({ stateDir })).playground.domain).not.toBe(first.domain);
  await expect(setUp({ port })).rejects.toThrow("EADDRINUSE");
});
