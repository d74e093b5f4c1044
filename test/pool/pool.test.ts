import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startOf } from "../../src/crew/runners/external/processes.ts";
import { defineJob } from "../../src/pool/job.ts";
import { Turns } from "../../src/pool/turns.ts";
import { sample } from "./sample.job.ts";

const A = { chat: "a" };

test("a job runs in another process, without the bot's keys, in a folder that is then removed", async () => {
  vi.stubEnv("FEISHU_APP_SECRET", "secret");
  onTestFinished(() => void vi.unstubAllEnvs());
  const sent = new Map([["甲", Buffer.from("乙")]]);
  const { value, folder, pid, env } = await sample({ act: "echo", value: sent }, A);
  expect([value, existsSync(folder), env.FEISHU_APP_SECRET]).toEqual([sent, false, undefined]);
  expect(pid).not.toBe(process.pid);
  expect((await sample({ act: "echo", value: "light" }, A)).pid).toBe(process.pid);
});

test("a refusal, and the code of a storage fault, reach the caller", async () => {
  await expect(sample({ act: "refuse" }, A)).rejects.toMatchObject({ code: "not_text", details: { name: "甲" } });
  await expect(sample({ act: "fillDisk" }, A)).rejects.toMatchObject({ code: "ENOSPC", message: "no space" });
});

test("a job past a cap fails alone, and names the limit", async () => {
  const results = await Promise.allSettled([
    sample({ act: "spin" }, { ...A, seconds: 1 }),
    sample({ act: "hoard" }, { ...A, megabytes: 300 }),
    sample({ act: "crash" }, A),
    sample({ act: "echo", value: 1 }, A),
    sample({ act: "echo", value: 2 }, { chat: "b" }),
  ]);
  expect(results).toMatchObject([
    { reason: { code: "job_too_slow", details: { seconds: 1 } } },
    { reason: { code: "job_too_large", details: { megabytes: 300 } } },
    { reason: { code: "job_crashed" } },
    { value: { value: 1 } },
    { value: { value: 2 } },
  ]);
});

test("cancelling a job ends its process", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pool-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [flag, stop] = [join(folder, "pid"), new AbortController()];
  const job = sample({ act: "spin", value: flag }, { ...A, signal: stop.signal });
  await expect.poll(() => existsSync(flag) && readFileSync(flag, "utf8")).toMatch(/\d/);
  stop.abort(new Error("cancelled"));
  await expect(job).rejects.toThrow("cancelled");
  await expect.poll(() => startOf(Number(readFileSync(flag, "utf8")))).toBeUndefined();
});

test("a job that the build could not find is refused where it is declared", () => {
  expect(() => defineJob(import.meta.url, { name: "stray", run() {} })).toThrow("*.job.ts");
});

test("one chat never takes every slot, chats take turns, and a cancelled wait takes none", async () => {
  const turns = new Turns(3);
  const running = new Map<string, () => void>();
  const ask = (name: string, signal?: AbortSignal) =>
    turns.take(name[0], signal, () => new Promise<void>((resolve) => running.set(name, resolve)));
  const startedAfter = async (ended?: string) => {
    running.get(ended)?.();
    await new Promise(setImmediate);
    return [...running.keys()].join(" ");
  };
  for (const name of ["a1", "a2", "a3", "a4"]) void ask(name);
  expect(await startedAfter()).toBe("a1 a2");
  const stop = new AbortController();
  for (const name of ["b1", "b2"]) void ask(name);
  const cancelled = ask("c0", stop.signal);
  void ask("c1");
  stop.abort(new Error("cancelled"));
  await expect(cancelled).rejects.toThrow("cancelled");
  expect(await startedAfter("a1")).toBe("a1 a2 b1 c1");
  expect(await startedAfter("c1")).toBe("a1 a2 b1 c1 a3");
  expect(await startedAfter("a2")).toBe("a1 a2 b1 c1 a3 b2");
});
