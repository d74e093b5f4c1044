import { randomBytes } from "node:crypto";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { type Call, call } from "../../support/model-server.ts";
import { startWorld } from "../../support/world.ts";

const LIMIT = 4000;

/** Takes files of these sizes through review, and returns what the chat got for the review and for the delivery. */
async function travel(sizes: number[]) {
  const written = Object.fromEntries(
    sizes.map((size, at) => [`src/${at + 100}.txt`, randomBytes(size).toString("base64").slice(0, size)]),
  );
  const calls = Object.entries(written).map(([path, content]): Call => ["write_file", { path, content }]);
  const world = await startWorld({
    config: { limits: { file_bytes: LIMIT } },
    script: ({ isReview }) =>
      isReview
        ? call("kanban_approve", { comment: "可以" })
        : { calls: [...calls, ["kanban_complete", { summary: "好了" }]] },
  });
  const sent = () => world.fromBot().flatMap(({ file }) => file ?? []);
  const card = await world.write();
  const reviewed = sent();
  await world.say("通过", { quote: card });
  await world.message("交付 · 第");
  await world.settled();
  return { written, reviewed, delivered: sent().slice(reviewed.length), archived: world.archived() };
}

const unzipped = (zips: { bytes: Buffer }[]) =>
  Object.fromEntries(
    zips.flatMap(({ bytes }) =>
      Object.entries(unzipSync(bytes)).map(([name, content]) => [name, Buffer.from(content).toString()]),
    ),
  );

test("files past one zip's limit travel in several that each open alone, the same for review and delivery", async () => {
  const { written, reviewed, delivered, archived } = await travel([...Array(20).fill(300), LIMIT]);
  expect(delivered.map(({ name }) => name)).toEqual([
    "T1 产品介绍 (1-4).zip",
    "T1 产品介绍 (2-4).zip",
    "T1 产品介绍 (3-4).zip",
    "120.txt",
  ]);
  expect(delivered.filter(({ bytes }) => bytes.length > LIMIT)).toEqual([]);
  expect({ ...unzipped(delivered.slice(0, 3)), "src/120.txt": delivered[3].bytes.toString() }).toEqual(written);
  expect(reviewed.slice(0, 3).map(({ bytes }) => bytes)).toEqual(delivered.slice(0, 3).map(({ bytes }) => bytes));
  expect(Object.values(archived)).toEqual(Object.values(written));
});

test("past ten messages, the rest of the files are listed with the limit and where to get them", async () => {
  const { reviewed, delivered } = await travel(Array(13).fill(3000));
  expect([reviewed.length, delivered.length]).toEqual([11, 11]);
  expect(delivered[10].name).toBe("T1 另有 3 个文件未发送.txt");
  expect(delivered[10].bytes.toString()).toMatch(
    /10 条消息的上限.*看板.*\n\nsrc\/110.txt\nsrc\/111.txt\nsrc\/112.txt$/s,
  );
});
