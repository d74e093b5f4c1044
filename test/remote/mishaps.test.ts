import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { call, startModelServer } from "../support/model-server.ts";
import { needs } from "../support/needs.ts";
import { makeRepository, writeFiles } from "../support/shell.ts";
import { until } from "../support/world.ts";
import { startFarm } from "./farm.ts";

test("a remote coder's modes, deletions and odd names reach the branch, and pass --verify", async (context) => {
  needs(context, "bubblewrap");
  const repository = makeRepository({ "old.sh": "true\n", "gone.txt": "x", "lib/deep/a.js": "a", flat: "f" });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: repository }).toString();
  git("update-index", "--chmod=+x", "old.sh");
  git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "mode");
  const command =
    "./old.sh && rm -r gone.txt lib flat && echo true > lib && chmod +x lib && mkdir flat && touch flat/b";
  const steps = [
    call("run_command", { command }),
    call("run_command", { command: "chmod -x old.sh; touch 'a\\b'" }),
    call("kanban_complete", { summary: "好了" }),
    call("run_command", { command: "rm a?b" }),
    call("kanban_complete", { summary: "好了" }),
  ];
  const { world, model, startWorker } = await startFarm(context, ({ step }) => steps[step], {
    role: "coder",
  });
  world.model.script = () => call("kanban_approve", { comment: "好" });
  await startWorker();
  const site = ["--workspace", `worktree:${repository}`, "--verify", "./lib"];
  await world.cli("kanban", "create", "整理", "--assignee", "coder", ...site);
  await until(() => world.status() === "done");
  expect(model.requests.map(({ lastResult }) => lastResult)).toEqual([
    "",
    "Exit code 0.",
    "Exit code 0.",
    expect.stringContaining("a\\b"),
    "Exit code 0.",
  ]);
  expect(git("ls-tree", "-r", "wt/T1").replace(/ blob \w+/g, "")).toBe("100644\tflat/b\n100755\tlib\n100644\told.sh\n");
});

test("a file over the limit keeps back neither the others nor a question, and a deleted attachment no news", async (context) => {
  needs(context, "bubblewrap");
  const names = Array.from({ length: 20 }, (_, n) => `b${n}.md`);
  const write = (path: string, content: string) => ["write_file", { path, content }];
  let comment = async () => {};
  const { world, model, startWorker, outcomes } = await startFarm(
    context,
    async ({ step }) => {
      if (outcomes().length > 1) return step === 0 ? comment().then(() => call("list_files", {})) : undefined;
      return [
        {
          calls: [
            ["delete_file", { path: "资料.txt" }],
            ["run_command", { command: "head -c 6000 /dev/zero > a.md" }],
            ...names.map((name) => write(name, "b")),
          ],
        },
        call("kanban_complete", { summary: "好了" }),
        call("kanban_block", { reason: "太大了怎么办" }),
      ][step];
    },
    { role: "coder", config: { limits: { file_bytes: 5000 } } },
  );
  comment = async () => void (await world.cli("kanban", "comment", "T1", "后来的话"));
  await startWorker();
  const quote = await world.feishu.attach({ from: world.requester, name: "资料.txt", bytes: Buffer.from("材料") });
  await world.say("@bot /code 甲", { quote });
  await until(() => outcomes()[0]);
  expect([outcomes()[0], model.requests[2]?.lastResult]).toEqual(["blocked", expect.stringMatching(/a\.md.*MB/)]);
  expect(world.store.value("SELECT sum(input_tokens) FROM usage")).toBe(300);
  await world.cli("kanban", "unblock", "T1");
  await until(() => outcomes()[1]);
  expect(outcomes()[1]).toBe("completed");
  for (const text of [...names, "后来的话"]) expect(JSON.stringify(model.requests.at(-1)?.messages)).toContain(text);
});

test("a run that is cancelled in a command is still paid for", async (context) => {
  needs(context, "bubblewrap");
  const { world, model, startWorker } = await startFarm(context, () => call("run_command", { command: "sleep 600" }), {
    role: "coder",
  });
  const worker = await startWorker();
  await world.say("@bot /code 甲");
  await until(() => world.store.value("SELECT sum(input_tokens) FROM usage") === 100);
  await world.say("@bot /cancel T1");
  await until(() => (worker.output.stderr + worker.output.stdout).includes("run ended"));
  expect(model.requests).toHaveLength(1);
});

test("a remote reviewer's words are no verdict, and what it mends is delivered", async (context) => {
  const { world, startWorker } = await startFarm(
    context,
    ({ step }) => [{ text: "看着不错" }, call("edit_file", { path: "产品介绍.md", old: "的的", new: "轻快的" })][step],
    { role: "reviewer" },
  );
  await startWorker();
  await world.say("@bot /write 产品介绍");
  await world.say("通过", { quote: await world.review() });
  await world.message("已交付");
  expect(world.files()[0]?.[1]).toContain("轻快的");
});

test("a worker whose key is refused leaves its runs to one whose key is good", async (context) => {
  const { world, startWorker, outcomes } = await startFarm(context);
  const refusing = await startModelServer(() => ({ status: 401, message: "bad key" }));
  onTestFinished(() => refusing.close());
  await startWorker({ LARKCREW_MODEL_URL: refusing.url });
  await world.say("@bot /write 产品介绍");
  await world.message("T1 产品介绍", "bad key");
  await startWorker();
  await world.review();
  expect(new Set(outcomes())).toEqual(new Set(["interrupted", "completed"]));
});

test("a worker refuses a wrong queue password, waits for a queue that is down, and stops cleanly without it", async (context) => {
  const { world, redis, startWorker } = await startFarm(context);
  const wrong = await startWorker({ LARKCREW_QUEUE_URL: redis.url.replace(redis.password, "mistyped") });
  expect(wrong.output.stdout).toBe("");
  expect([await wrong.exited, wrong.output.stderr]).toEqual([1, expect.stringContaining("LARKCREW_QUEUE_URL")]);
  await redis.kill();
  const worker = await startWorker();
  await world.say("@bot /write 产品介绍");
  await redis.start();
  await world.review();
  await redis.kill();
  expect(await worker.signal("SIGINT")).toBe(0);
});

test("a worker that has lost the bot takes no runs until it has it back", async (context) => {
  const { world, startWorker } = await startFarm(context);
  const { port } = new URL(world.bot().url);
  let isCut = false;
  const sockets: Socket[] = [];
  const link = createServer((near) => {
    if (isCut) return void near.destroy();
    sockets.push(near);
    pipeline(near, connect(Number(port), "127.0.0.1"), near, () => {});
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void link.close());
  await once(link, "listening");
  await startWorker({ LARKCREW_SERVER_URL: `http://127.0.0.1:${(link.address() as AddressInfo).port}` });
  isCut = true;
  for (const socket of sockets) socket.destroy();
  await world.say("@bot /write 产品介绍");
  await world.message("T1 产品介绍", "larkcrew worker --roles writer");
  isCut = false;
  await world.review();
});

test.for([[[]], [[["send_message", { text: "请查收" }]]]])(
  "a file attached during a worker's last step is read before the work is handed in (%j)",
  async ([before], context) => {
    const { world, model, startWorker } = await startFarm(context);
    const complete = (summary: string) => ["kanban_complete", { summary }];
    model.script = async ({ step, lastResult }) => {
      if (step === 1) return { calls: [["read_file", { path: "报价.txt" }]] };
      if (step === 2) return { calls: [complete(lastResult)] };
      await world.cli("kanban", "attach", "T1", `${writeFiles(world.home, { "报价.txt": "每月 29 元" })}/报价.txt`);
      return { calls: [...before, complete("没看到")] };
    };
    await startWorker();
    await world.write();
    expect(world.comments()).toContain("handoff: 每月 29 元");
  },
);
