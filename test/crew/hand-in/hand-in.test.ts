import { expect, test } from "vitest";
import { type Call, call, DRAFT, FILE, MENDED, type Reply } from "../../support/model-server.ts";
import { startWorld, type World } from "../../support/world.ts";

const ARTICLE = `# 云雀\n\n${"这是正文。".repeat(60)}`;
const COMPLETE: Call = ["kanban_complete", { summary: "写好了" }];
const APPROVE: Call = ["kanban_approve", { comment: "改好了" }];
const write = (content: string, path = FILE): Call => ["write_file", { path, content }];

/** Each agent gives these replies in turn. */
const playing = (author: Reply[], reviewer: Reply[] = [{ calls: [APPROVE] }]) =>
  startWorld({ script: ({ isReview, step }) => (isReview ? reviewer : author)[step] });

async function delivered(world: World) {
  await world.say("通过", { quote: await world.write() });
  await world.message("已交付");
  return world.files();
}

test("a hand-in does not go ahead of a write that failed in the same step", async () => {
  const world = await playing([
    { calls: [write(ARTICLE, "../外面.md"), COMPLETE] },
    { calls: [write(ARTICLE), COMPLETE] },
  ]);
  expect(await delivered(world)).toEqual([[FILE, ARTICLE]]);
});

test("nor an approval ahead of the edit that it claims", async () => {
  const edit = (old: string): Call => ["edit_file", { path: FILE, old, new: "轻快的" }];
  const world = await playing(
    [{ calls: [write(DRAFT), COMPLETE] }],
    [{ calls: [edit("的 的"), APPROVE] }, { calls: [edit("的的"), APPROVE] }],
  );
  expect(await delivered(world)).toEqual([[FILE, MENDED]]);
});

test("a piece that is only in a reply beside kanban_complete is asked for as a file", async () => {
  const world = await playing([{ text: ARTICLE, calls: [COMPLETE] }, { calls: [write(ARTICLE), COMPLETE] }]);
  expect(await delivered(world)).toEqual([[FILE, ARTICLE]]);
});

test("an author that meant to write no file is asked only once", async () => {
  const world = await playing(Array(2).fill({ text: ARTICLE, calls: [COMPLETE] }));
  expect(await delivered(world)).toEqual([]);
  expect(world.model.requests).toHaveLength(3);
});

test("a short question in prose is no piece, and reaches the requester", async () => {
  const question = "请问产品叫什么名字？";
  const world = await playing([{ text: question }, call("kanban_block", { reason: question })]);
  await world.say("@bot /write 产品介绍");
  await world.settled();
  expect([world.status(), world.comments()]).toEqual(["blocked", [`question: ${question}`]]);
});

test("a word on a staged message does not become a file", async () => {
  const world = await playing([
    call("send_message", { text: "轻快记录" }),
    { text: "已完成。" },
    { calls: [COMPLETE] },
  ]);
  expect(await delivered(world)).toEqual([]);
  expect(world.deliveries()[0]?.text).toContain("轻快记录");
});

test.for([
  ["an author's call", false, { calls: [write(DRAFT), COMPLETE] }],
  ["an author's prose", false, { text: DRAFT }],
  ["an approval", true, { calls: [APPROVE] }],
] as const)("a comment made during the last step is heard before %s", async ([, duringReview, last]) => {
  const world = await startWorld();
  world.model.script = async ({ isReview, step, messages }) => {
    const end = isReview ? APPROVE : COMPLETE;
    if (isReview !== duringReview) return { calls: isReview ? [end] : [write(DRAFT), end] };
    if (step === 0) return world.ask("@bot /comment T1 落款写云雀团队").then(() => last);
    return { calls: [write(JSON.stringify(messages).includes("落款写云雀团队") ? "云雀团队" : "没听到"), end] };
  };
  expect(await delivered(world)).toEqual([[FILE, "云雀团队"]]);
});
