import { join } from "node:path";
import { expect, test } from "vitest";
import { type Call, call, type Script } from "../support/model-server.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { startWorld, type World } from "../support/world.ts";

const write = (path: string, content: string): Call => ["write_file", { path, content }];
const complete = (summary = "好"): Call => ["kanban_complete", { summary }];
const split = (title: string, parent: string): Call => [
  "kanban_create",
  { title, assignee: "designer", parents: [parent] },
];

/** T1 writes an article, which is new once it has been sent back. Every reviewer approves. */
const crew =
  (alsoFirst: Call[], others: Script): Script =>
  (asked) => {
    if (asked.isReview) return call("kanban_approve", { comment: "好" });
    if (asked.task !== "T1") return others(asked);
    const article = asked.brief.includes("文章太短") ? "新稿" : "旧稿";
    return { calls: [...alsoFirst, write("文章.md", article), complete("价格待补充")] };
  };

async function deliverSecondRound(world: World) {
  await world.say("驳回 T1 文章太短", { quote: await world.review("P1") });
  await world.say("通过", { quote: await world.review("P1", 2) });
  await world.message("已交付");
  return Object.fromEntries(world.files());
}

test("when an agent that split its work is sent back, only its new work goes out, with its words", async () => {
  const world = await startWorld({
    script: crew([split("配图", "T1")], () => ({ calls: [write("图.md", "图"), complete()] })),
  });
  await world.say("@bot /write 图文");
  expect(await deliverSecondRound(world)).toEqual({ "文章.md": "新稿", "图.md": "图" });
  expect(world.deliveries()[0]?.text).toContain("价格待补充");
  expect(world.model.requests.at(-1)).toMatchObject({ isReview: true, brief: expect.stringContaining("文章太短") });
});

test("a draft that the last step only passed on makes way for the one that was redone", async () => {
  const world = await startWorld({ script: crew([], () => ({ calls: [complete()] })) });
  await world.say("@bot /flow serial 文章");
  expect(await deliverSecondRound(world)).toEqual({ "文章.md": "新稿" });
});

test("a step that revised the old draft is told of the new one, and of what was asked", async () => {
  const world = await startWorld({ script: crew([], () => ({ calls: [write("文章.md", "定稿"), complete()] })) });
  await world.say("@bot /flow serial 文章");
  await deliverSecondRound(world);
  expect(world.model.requests.findLast(({ isReview }) => !isReview)?.brief).toMatch(
    /文章太短[\s\S]*- 文章\.md .*out of date.*文章 \(T2\)\.md/,
  );
});

test("tasks split off in a chain have their maker's attachments, and its work is reviewed on its terms and delivered", async () => {
  const { kanban, json, home, model } = await startShell({
    script: crew([split("配图", "T1"), split("译文", "T2")], ({ task }) =>
      task === "T2" ? { calls: [write("图.md", "图"), complete()] } : { text: "A translation. ".repeat(20) },
    ),
  });
  await kanban("create", "图文", "--assignee", "writer", "--acceptance", "必须写明产地");
  await kanban("attach", "T1", join(writeFiles(home, { "标志.txt": "云雀" }), "标志.txt"));
  await kanban("comment", "T1", "语气轻松些");
  await kanban("dispatch");
  expect((await json("show", "T3")).files.map(({ name }) => name).sort()).toEqual(["图.md", "文章.md", "译文.md"]);
  expect(model.requests.find(({ task }) => task === "T2")?.brief).toContain("标志.txt");
  expect(model.requests.at(-1)?.brief).toMatch(/# Review T3[\s\S]*必须写明产地[\s\S]*语气轻松些/);
});
