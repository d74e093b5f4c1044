import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { call, relayCrew } from "../support/model-server.ts";
import { PROGRAM } from "../support/program.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { startWorld, until, type World } from "../support/world.ts";

const authors = (world: Pick<World, "model">) =>
  world.model.requests.filter(({ isReview }) => !isReview).map(({ task }) => task);

async function approveAndExpect(world: World, version: number, files: string[][]) {
  await world.say("通过", { quote: await world.review("P1", version) });
  await world.message("P1", "已交付");
  await world.settled();
  expect(world.files()).toEqual(files);
  expect(world.fromBot().filter(({ type }) => type === "interactive")).toHaveLength(version + 2);
  expect(world.store.value("SELECT status FROM plans")).toBe("done");
}

test("serial, from a chat: the reviewer task gates the draft, and hands it on mended", async () => {
  let reviews = 0;
  const world = await startWorld({
    built: true,
    script(asked) {
      if (asked.task === "T3" && !asked.isReview) return call("kanban_complete", { summary: "不用再改" });
      if (asked.task !== "T2") return relayCrew(asked);
      if (reviews++ === 0) return call("kanban_request_changes", { reason: "跑题了" });
      return {
        calls: [
          ["edit_file", { path: "out.md", old: "跑题了", new: "已润色" }],
          ["kanban_approve", { comment: "结尾可以更短" }],
        ],
      };
    },
  });
  await world.say("@bot /flow 串联 产品介绍");
  await approveAndExpect(world, 1, [["out.md", "T1 [] 已润色"]]);
  expect(authors(world)).toEqual(["T1", "T1", "T3"]);
  expect(world.model.requests.find(({ task }) => task === "T3")?.brief).toMatch(
    /产品介绍[\s\S]*T1 的摘要\nThe reviewer's opinion: 结尾可以更短/,
  );
  expect(world.fromBot()[0]?.text).toMatch(/T1 初稿：产品介绍 · 墨客\s+✅ T2 审稿.* · 包拯\s+✅ T3 定稿/);
});

test("parallel, from a chat: all three work at once, and 驳回 画师 redoes only the design", async () => {
  const world = await startWorld({ built: true });
  world.model.script = async (asked) => (await until(() => authors(world).length >= 3)) && relayCrew(asked);
  await world.say("@bot /flow parallel 发布会");
  await world.say("驳回 画师 图不对", { quote: await world.review("P1") });
  await approveAndExpect(world, 2, [
    ["out.md", "T1 []"],
    ["out (T2).md", "T2 [] 图不对"],
    ["out (T3).md", "T3 []"],
  ]);
  expect(authors(world).slice(3)).toEqual(["T2"]);
});

test("fanout, from a chat: 驳回 T2 reopens it and what follows from it, and nothing else", async () => {
  const world = await startWorld({ built: true, script: relayCrew });
  await world.say("@bot /流程 汇总发布会，保存到 workspace/files/活动/方案.md");
  const card = await world.review("P1");
  expect(world.model.requests.find(({ task }) => task === "T4")?.brief).toMatch(
    /T2 的摘要\nMetadata: {"from":"T2"}[\s\S]*T3 的摘要/,
  );
  expect(card.text).toContain("T4 [out.md|out (T3).md]");
  await world.say("驳回 T2 图不对", { quote: card });
  await approveAndExpect(world, 2, [["out.md", "T4 [out (T2).md|out (T3).md]"]]);
  expect(authors(world).slice(4)).toEqual(["T2", "T4"]);
  expect(world.archived()[`${world.feishu.group.id}/活动/方案.md`]).toBe("T4 [out (T2).md|out (T3).md]");
  expect(Object.keys(world.archived())).toHaveLength(4);
});

test("the three flows, from a shell script that pipes ids into --parent", async () => {
  const shell = await startShell({ script: relayCrew });
  const script = `set -eu
    make() { node "$PROGRAM" kanban create "$@" --json | sed -n 's/^  "id": "\\(.*\\)",$/\\1/p'; }
    draft=$(make 初稿 --assignee writer)
    check=$(make 审稿 --assignee 包拯 --parent "$draft")
    make 定稿 --assignee writer --parent "$check" --body '保存到 workspace/files/文档/串联.md'
    for role in researcher designer writer; do make 并联 --assignee $role; done
    notes=$(make 调研 --assignee 探子)
    art=$(make 设计 --assignee 画师 --parent "$notes")
    copy=$(make 文案 --assignee 墨客 --parent "$notes")
    make 组装 --assignee 铁匠 --parent "$art" --parent "$copy" --body '保存到 workspace/files/文档/汇总.md'
    node "$PROGRAM" kanban dispatch`;
  const env = { ...shell.env, PROGRAM, PATH: process.env.PATH, LC_ALL: "C" };
  const { stdout } = await promisify(execFile)("sh", ["-c", script], { env, cwd: shell.home });

  expect(stdout).toMatch(/T10 {2}Coder starts: 组装[\s\S]*T10 {2}done[\s\S]*Tasks finished: 10/);
  expect(await shell.statuses()).toEqual(Array(10).fill("done"));
  const reviewed = shell.model.requests.filter(({ isReview }) => isReview).map(({ task }) => task);
  expect(reviewed.sort()).toEqual(["T10", "T2", "T3", "T4", "T5", "T6"]);
  expect(shell.archived()).toMatchObject({
    "文档/串联.md": "T3 [out.md]",
    "文档/汇总.md": "T10 [out.md|out (T9).md]",
    "DATE/T5 并联/out.md": "T5 []",
  });
});

test("a user's own flow, with a checkpoint that people review before it hands on", async () => {
  const flow =
    "names: [周报]\ntasks:\n  - { key: b, assignee: 墨客, title: 成稿, parents: [a] }\n  - { key: a, assignee: 探子, title: '素材 {goal}', review: true }";
  const world = await startWorld({
    script: relayCrew,
    prepare: (home) => writeFiles(home, { "flows/weekly.yaml": flow }),
  });
  expect(await world.ask("@bot /flow")).toMatch(/fanout \/ 汇总[\s\S]*weekly \/ 周报/);
  expect(await world.ask("@bot /flow fanuot x")).toContain("是不是 fanout");
  await world.say("@bot /flow 周报 $& 第一周");
  const checkpoint = await world.review("T1");
  expect([checkpoint.text.includes("素材 $& 第一周"), world.status(2)]).toEqual([true, "todo"]);
  await world.say("通过", { quote: checkpoint });
  await world.say("通过", { quote: await world.review("P1") });
  await world.message("已交付");
  expect(world.files()).toEqual([["out.md", "T2 [out.md]"]]);
});

test("cancelling a plan delivers none of it, even with review off", async () => {
  const world = await startWorld({
    script: (asked) => (asked.task === "T3" ? new Promise(() => {}) : relayCrew(asked)),
  });
  await world.ask("@bot /reviewers off");
  await world.say("@bot /flow parallel 发布会");
  await until(() => world.store.value("SELECT count(*) FROM tasks WHERE phase = 'human_review'") === 2);
  expect(await world.ask("@bot /cancel P1")).toBe("P1 已取消。");
  await world.settled();
  expect([world.deliveries(), world.store.value("SELECT status FROM plans")]).toEqual([[], "cancelled"]);
});
