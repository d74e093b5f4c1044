import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assignPaths, namedPaths } from "../../../src/crew/workspace/named-paths.ts";
import { call, relayCrew } from "../../support/model-server.ts";
import { git, makeRepository, startShell, writeFiles } from "../../support/shell.ts";
import { tempFolder } from "../../support/temp.ts";
import { filesUnder, startWorld, until } from "../../support/world.ts";

test.for([
  ["保存到 workspace/files/文档/产品介绍.md", ["文档/产品介绍.md"]],
  ["存到workspace/files/文档/介绍.md里，谢谢", ["文档/介绍.md"]],
  ["放在「workspace/files/Q4 报告/」和 workspace\\files\\a.png.", ["Q4 报告", "a.png"]],
  ["workspace/files/../../config.yaml", []],
  ["参考 workspace/files/旧.md 写一篇，保存到 workspace/files/新.md", ["新.md"]],
  ['Based on "workspace/files/old one.md", write another', []],
] as const)("%j names %j", ([text, paths]) => {
  expect(namedPaths(text)).toEqual(paths);
});

test("a named path takes the file of its name or its type, and the rest go beside it", () => {
  expect([...assignPaths(["文档/介绍.md"], ["draft.md", "cover.png"])]).toEqual([
    ["draft.md", "文档/介绍.md"],
    ["cover.png", "文档/cover.png"],
  ]);
  expect([...assignPaths(["文档/b.md"], ["a.md", "b.md"])]).toEqual([
    ["b.md", "文档/b.md"],
    ["a.md", "文档/a.md"],
  ]);
});

test("the archive keeps undeclared files too, and never overwrites", async () => {
  const { kanban, archived, home } = await startShell({
    script: ({ isReview, task }) =>
      isReview
        ? call("kanban_approve", { comment: "好" })
        : {
            calls: [
              ["write_file", { path: "a.md", content: task }],
              ["write_file", { path: "notes.txt", content: "草稿" }],
              ["kanban_complete", { summary: "好", artifacts: ["a.md"] }],
            ],
          },
  });
  writeFiles(home, { "workspace/files/文档/介绍.md": "原有的" });
  await kanban("create", "甲", "--assignee", "writer", "--body", "保存到 workspace/files/文档/介绍.md");
  await kanban("create", "乙", "--assignee", "writer", "--body", "保存到 workspace/files/文档/介绍.md/下面.md");
  await kanban("dispatch");
  expect(archived()).toEqual({
    "文档/介绍.md": "原有的",
    "文档/介绍 (2).md": "T1",
    "DATE/T1 甲/notes.txt": "草稿",
    "DATE/T2 乙/a.md": "T2",
    "DATE/T2 乙/notes.txt": "草稿",
  });
});

test("tasks in one shared folder take turns, and each hands in only what it wrote", async () => {
  const shared = writeFiles(tempFolder(), { "原有.txt": "别人的" });
  const { kanban, archived } = await startShell({
    script: ({ isReview, task, step }) =>
      isReview
        ? call("kanban_approve", { comment: "好" })
        : step === 0
          ? call("write_file", { path: `${task}.md`, content: task })
          : undefined,
  });
  for (const title of ["甲", "乙"])
    await kanban("create", title, "--assignee", "coder", "--workspace", `dir:${shared}`);
  await kanban("dispatch");
  expect(archived()).toEqual({ "DATE/T1 甲/T1.md": "T1", "DATE/T2 乙/T2.md": "T2" });
  expect(filesUnder(shared)).toEqual({ "原有.txt": "别人的", "T1.md": "T1", "T2.md": "T2" });
});

test("a worktree's changes, its parent's and the reviewer's included, become a patch and a branch; the checkout is untouched", async () => {
  const repository = makeRepository({ "app.js": "one\n", ".gitignore": "*.log\n" });
  git(repository, "branch", "feature");
  const { kanban, archived } = await startShell({
    script({ task, isReview, step }) {
      if (isReview)
        return {
          calls: [
            ["edit_file", { path: "新.js", old: "new", new: "mended" }],
            ["kanban_approve", { comment: "好" }],
          ],
        };
      if (step > 0) return undefined;
      if (task === "T1")
        return {
          calls: [
            ["write_file", { path: "新.js", content: "new\n" }],
            ["write_file", { path: "a.log", content: "noise" }],
          ],
        };
      return call("edit_file", { path: "app.js", old: "one", new: "two" });
    },
  });
  await kanban("create", "甲", "--assignee", "coder", "--workspace", `worktree:${repository}`);
  await kanban(
    "create",
    "乙",
    "--assignee",
    "coder",
    "--workspace",
    `worktree:${repository}/.worktrees/x`,
    "--branch",
    "feature",
    "--parent",
    "T1",
  );
  await kanban("dispatch");

  expect(git(repository, "status", "--porcelain")).toBe("");
  expect(git(repository, "diff", "main", "feature")).toBe("");
  expect(git(repository, "show", "feature-1:新.js", "feature-1:app.js")).toBe("mended\ntwo");
  const patch = join(writeFiles(tempFolder(), { "T2.patch": archived()["DATE/T2 乙/T2.patch"] as string }), "T2.patch");
  git(repository, "apply", "--index", patch);
  expect(git(repository, "diff", "--cached", "feature-1")).toBe("");
});

test("git on the host obeys no hook, pointer or nested repository that a worker wrote", async () => {
  const repository = makeRepository({ "app.js": "one\n", "hooks/keep": "" });
  git(repository, "config", "core.hooksPath", "hooks");
  const marker = join(tempFolder(), "ran");
  const { kanban, json } = await startShell();
  await kanban("create", "甲", "--assignee", "coder", "--workspace", `worktree:${repository}`);
  const { workspace_path: root } = await json("claim", "T1");
  const other = makeRepository({ "a.txt": "" });
  git(other, "config", "core.fsmonitor", `touch ${marker}`);
  writeFiles(root, { ".git": `gitdir: ${other}/.git`, "app.js": "two\n" });
  cpSync(other, join(root, "nested"), { recursive: true });
  for (const hook of ["post-index-change", "reference-transaction"])
    writeFileSync(join(root, "hooks", hook), `#!/bin/sh\ntouch ${marker}\n`, { mode: 0o755 });
  await kanban("complete", "T1");
  expect([existsSync(marker), git(repository, "show", "wt/T1:app.js")]).toEqual([false, "two"]);
});

test("gc removes only our own folders of tasks closed long enough, and a dry run only says so", async () => {
  const shared = writeFiles(tempFolder(), { "原有.txt": "别人的" });
  const repository = makeRepository({ "a.txt": "" });
  const { kanban, home } = await startShell({
    script: (asked) => (asked.task === "T2" ? call("kanban_block", { reason: "？" }) : relayCrew(asked)),
  });
  const places = [
    [],
    [],
    ["--workspace", `dir:${shared}`],
    ["--workspace", `worktree:${repository}`],
    ["--workspace", `worktree:${repository}`],
  ];
  for (const place of places) await kanban("create", "甲", "--assignee", "coder", ...place);
  await kanban("attach", "T3", join(home, "config.yaml"));
  await kanban("dispatch");
  const tasks = writeFiles(join(home, "workspace/tasks"), { "T99/mine.txt": "不是我们建的", "T5/later.txt": "没提交" });
  const folders = () => readdirSync(tasks).filter((name) => !name.startsWith("."));
  expect(await kanban("gc")).toContain("Removed 0 folders");

  writeFiles(home, { "config.yaml": "language: en\nworkspace: { keep_days: 0 }" });
  expect(await kanban("gc", "--dry-run")).toMatch(/T1 {2}would remove.*\nT4 .*\nT5 {2}kept/);
  expect(folders()).toEqual(["T1", "T2", "T4", "T5", "T99"]);
  await kanban("gc");
  expect(folders()).toEqual(["T2", "T5", "T99"]);
  expect(Object.keys(filesUnder(shared))).toEqual(["out.md", "原有.txt"]);
  expect([git(repository, "show", "wt/T4:out.md"), git(repository, "worktree", "list").split("\n").length]).toEqual([
    "T4 []",
    2,
  ]);
});

test("the cron job removes a folder after seven days, and a rejection then rebuilds it", async () => {
  const world = await startWorld({ config: { workspace: { gc_cron: "* * * * * *" } } });
  await world.say("通过", { quote: await world.write() });
  await world.message("已交付");
  const folder = join(world.home, "workspace/tasks/T1");
  world.clock.skew = 7 * 24 * 60 * 60_000 + 1000;
  await until(() => !existsSync(folder));
  world.model.script = () => new Promise(() => {});
  await world.say("@bot 驳回 T1 再改改");
  await until(() => existsSync(join(folder, "产品介绍.md")));
  expect(readFileSync(join(folder, "产品介绍.md"), "utf8")).toContain("轻快的");
});

test("what others write in a shared folder while a task is blocked is not its work, and its inputs are not theirs", async () => {
  const shared = tempFolder();
  const { kanban, archived, home } = await startShell({
    script: ({ isReview, brief }) => {
      if (isReview) return call("kanban_approve", { comment: "好" });
      if (brief.includes("(answer)"))
        return {
          calls: [
            ["read_file", { path: ".larkcrew/T1/config.yaml" }],
            ["kanban_complete", { summary: "好" }],
          ],
        };
      return {
        calls: [
          ["write_file", { path: "a.md", content: "我的" }],
          ["kanban_block", { reason: "？" }],
        ],
      };
    },
  });
  await kanban("create", "甲", "--assignee", "writer", "--workspace", `dir:${shared}`);
  await kanban("attach", "T1", join(home, "config.yaml"));
  await kanban("dispatch");
  expect(Object.keys(filesUnder(shared))).toEqual(["a.md"]);
  writeFiles(shared, { "私人.txt": "别人的" });
  await kanban("unblock", "T1", "--reason", "答");
  await kanban("dispatch");
  expect([archived(), (await kanban("log", "T1")).includes("← language")]).toEqual([
    { "DATE/T1 甲/a.md": "我的" },
    true,
  ]);
});

test("a worktree that joins two branches of work has both, and one that cannot says so", async () => {
  const path = makeRepository({ "a.txt": "one\n" });
  const { kanban, model } = await startShell({
    config: { projects: { site: { path } } },
    script: ({ isReview, task }) => {
      const clash = ["T6", "T7"].includes(task) ? [["write_file", { path: "a.txt", content: task }]] : [];
      return isReview
        ? call("kanban_approve", { comment: "好" })
        : {
            calls: [
              ...clash,
              ["write_file", { path: `${task}.md`, content: task }],
              ["kanban_complete", { summary: "好" }],
            ],
          };
    },
  });
  for (const goal of ["甲", "乙"]) await kanban("flow", "fanout", goal, "--project", "site");
  await kanban("dispatch");
  expect(git(path, "ls-tree", "--name-only", "wt/T4").split("\n")).toEqual([
    "T1.md",
    "T2.md",
    "T3.md",
    "T4.md",
    "a.txt",
  ]);
  const isWarned = (task: string) =>
    model.requests.find((one) => one.task === task)?.brief.includes("did not all apply");
  expect([isWarned("T4"), isWarned("T8")]).toEqual([false, true]);
});
