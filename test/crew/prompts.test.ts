import { expect, test } from "vitest";
import { call, promptSize } from "../support/model-server.ts";
import { startWorld } from "../support/world.ts";

test("the first requests for a plain piece stay small, and begin alike from one task to the next", async () => {
  const world = await startWorld();
  await world.write("产品介绍");
  await world.write("招聘启事");
  const [writer, reviewer, nextWriter, nextReviewer] = world.model.requests.filter(({ step }) => step === 0);
  for (const [first, next] of [
    [writer, nextWriter],
    [reviewer, nextReviewer],
  ]) {
    expect(promptSize(first)).toBeLessThanOrEqual(9000);
    expect([next.system, next.body.tools]).toEqual([first.system, first.body.tools]);
  }
});

test("the reviewer is offered the tools that the files call for", async () => {
  const files = { T1: "a.md", T2: "a.csv", T3: "a.py" };
  const world = await startWorld({
    script: ({ isReview, task }) =>
      isReview
        ? call("kanban_approve", { comment: "可以" })
        : {
            calls: [
              ["write_file", { path: files[task], content: "a,b\n" }],
              ["kanban_complete", { summary: "好了" }],
            ],
          },
  });
  for (const title of Object.keys(files)) await world.write(`第 ${title.slice(1)} 份`);
  const offered = world.model.requests
    .filter(({ isReview }) => isReview)
    .map(({ tools }) => ["make_docx", "query_data", "make_slides"].filter((name) => tools.includes(name)));
  expect(offered).toEqual([["make_docx"], ["query_data"], []]);
});
