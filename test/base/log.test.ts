import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createLog } from "../../src/base/log.ts";
import { failOnce, isSend } from "../support/faults.ts";
import { call, type Script } from "../support/model-server.ts";
import { MODEL_KEY, startWorld, until, type World } from "../support/world.ts";

/** In everything that a person, a model or a refusing service says. */
const MARK = "MARKED";

const markedCrew: Script = ({ isReview, step }) => {
  if (isReview) return call("kanban_approve", { comment: `${MARK} opinion` });
  return step === 0
    ? call("write_file", { path: `${MARK}.md`, content: `${MARK} text` })
    : call("kanban_complete", { summary: `${MARK} summary` });
};

/** This world's log is told no secret to blank, so none may reach it in the first place. */
function cleanLines(world: World) {
  const log = world.bot().log();
  const { appSecret, encryptKey, verificationToken } = world.playground.credentials;
  for (const hidden of [MARK, MODEL_KEY, appSecret, encryptKey, verificationToken, world.requester.name])
    expect(log).not.toContain(hidden);
  return log
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("the log follows a task to its delivery, through a failed archive, and quotes nobody", async () => {
  const world = await startWorld({ script: markedCrew });
  await world.say(`驳回：${MARK} reason`, { quote: await world.write(`${MARK} title`) });
  const card = await world.review("T1", 2);
  const obstacle = join(world.home, "workspace/files");
  writeFileSync(obstacle, "a file where the archive should be");
  await world.say("通过", { quote: card });
  await world.message("已交付");
  await world.answered();

  const lines = cleanLines(world);
  const moves = lines.filter(({ event }) => event);
  expect(moves.map(({ event, msg }) => [event, msg])).toEqual(
    world.store.all<{ id: number; kind: string }>("SELECT id, kind FROM events").map(({ id, kind }) => [id, kind]),
  );
  expect(moves.at(0)).toMatchObject({ msg: "created", task: "T1", request: 1, by: "person" });
  expect(moves.at(-1)).toMatchObject({ msg: "delivery_changed", task: "T1", round: 2, state: "sent" });
  expect(lines.find(({ msg }) => msg.startsWith("could not archive")).err).toMatchObject({
    code: "ENOTDIR",
    stack: expect.arrayContaining([expect.stringContaining("archive.ts")]),
  });
});

test("a provider's refusal, an agent's question and Feishu's refusal are logged without their words", async () => {
  const world = await startWorld({
    config: { limits: { failed_runs: 1 } },
    script: ({ task }) =>
      task === "T1"
        ? { status: 400, message: `cannot take "${MARK} title" from ${MODEL_KEY}` }
        : call("kanban_block", { reason: `${MARK} question` }),
  });
  for (const id of [1, 2]) {
    await world.say(`@bot /write ${MARK} title`);
    await until(() => world.status(id) === "blocked");
  }
  await world.settled();
  failOnce(world, isSend, { code: 230022, msg: `objects to "${MARK} title"` });
  await world.ask("@bot /show T1");

  expect(world.store.value("SELECT error FROM runs WHERE task_id = 1")).toContain(MARK);
  expect(world.store.value("SELECT error FROM outbox WHERE state = 'failed'")).toContain(MARK);
  expect(cleanLines(world)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ msg: "run ended", task: "T1", outcome: "failed" }),
      expect.objectContaining({ msg: "blocked", task: "T2", by: "agent" }),
      expect.objectContaining({ trouble: "censored", code: 230022 }),
    ]),
  );
});

test("an error's message stays out even when it looks like a stack, and a secret even when JSON escapes it", () => {
  const lines: string[] = [];
  const secret = 'hun"ter\\2';
  const log = createLog("info", [secret], { write: (line) => void lines.push(line) });
  log.error({ err: new SyntaxError(`${MARK}\n    at ${MARK}:1:2`), reason: `bad key ${secret}` }, "failed");
  const written = lines.join("");
  expect(written).not.toContain(MARK);
  expect(JSON.parse(written)).toMatchObject({ err: { type: "SyntaxError" }, reason: "bad key [redacted]" });
  expect(JSON.parse(written).err.stack[0]).toContain("log.test.ts");
});
