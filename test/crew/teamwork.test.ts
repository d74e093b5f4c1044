import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { loadGuidance } from "../../src/crew/skills.ts";
import { call, forever, relayCrew } from "../support/model-server.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until } from "../support/world.ts";

const PACK = {
  "workspace/AGENTS.md": "落款一律写「云雀团队」。",
  "workspace/.agents/skills/press/SKILL.md":
    "---\nname: press\ndescription: Use when: a press release is wanted\nuser-invocable: true\n---\n先读 draft 子技能。",
  "workspace/.agents/skills/press/draft/SKILL.md":
    "---\r\nname: press-draft\r\ndescription: 起草新闻稿\r\n---\r\n语气见 ../shared/tone.md",
  "workspace/.agents/skills/press/shared/tone.md": "克制。",
  "workspace/.agents/skills/broken/SKILL.md": "---\nname: broken\n---\n没有描述",
};

test("skills are listed in the brief and read on demand, within their pack; a broken one is a warning", async () => {
  const reads = [
    { name: "press-draft" },
    { name: "press-draft", path: "../shared/tone.md" },
    { name: "press", path: "../../../../config.yaml" },
    { name: "press", path: "link.md" },
    { name: "pres" },
  ];
  const world = await startWorld({
    script: ({ step }) => (reads[step] ? call("read_skill", reads[step]) : forever()),
    prepare: (home) =>
      symlinkSync(join(writeFiles(home, PACK), "config.yaml"), join(home, "workspace/.agents/skills/press/link.md")),
  });
  await world.say("@bot /write 新闻稿");
  await until(() => world.model.requests.length > reads.length);
  const [first, ...rest] = world.model.requests;
  expect(first?.brief).toMatch(
    /云雀团队[\s\S]*- press: Use when: a press release is wanted\n- press-draft: 起草新闻稿\n\nIt is now \d{4}-/,
  );
  expect(first?.brief).not.toMatch(/先读|broken/);
  const refused = expect.stringContaining("pack has no");
  expect(rest.map(({ lastResult }) => lastResult)).toEqual([
    "语气见 ../shared/tone.md",
    "克制。",
    refused,
    refused,
    expect.stringContaining("Did you mean press?"),
  ]);
  expect(world.bot().log()).toMatch(/broken\/SKILL.md.*no description/);
});

test("--skill preloads one, and a project's own rules and skills are read too", async () => {
  const { kanban, attempt, home } = await startShell();
  writeFiles(home, PACK);
  const project = writeFiles(join(home, "workspace/site"), {
    "AGENTS.md": "用两个空格缩进。",
    ".agents/skills/press/SKILL.md": "---\nname: press\ndescription: d\n---\n项目自己的写法",
  });
  expect((await attempt("create", "甲", "--skill", "prss")).stderr).toContain("Did you mean press?");
  expect((await attempt("create", "甲", "--workspace", `dir:${home}`)).stderr).toContain("holds Larkcrew's own data");
  await kanban("create", "甲", "--assignee", "writer", "--skill", "press", "--workspace", `dir:${project}`);
  expect(await kanban("context", "T1")).toMatch(
    /云雀团队.*\n用两个空格缩进[\s\S]*Follow the skill press.*\n项目自己的写法/,
  );
});

test("a note reaches a running agent at its next step or waits for a brief, stays in its chat, and never reaches the group", async () => {
  const world = await startWorld();
  const notes = [
    ["mailbox_send", { to: "T1", text: "悄悄话一" }],
    ["mailbox_send", { to: "画师", text: "悄悄话二" }],
    ["mailbox_send", { to: "T2", text: "越界" }],
  ];
  world.model.script = async (asked) => {
    if (asked.task === "T3") return asked.step === 0 && !asked.isReview ? { calls: notes } : relayCrew(asked);
    if (asked.task === "T1" && asked.step === 0 && !asked.isReview)
      return (await until(() => world.status(3) === "review")) && call("list_files", {});
    return relayCrew(asked);
  };
  const other = world.feishu.addGroup();
  await world.say("@bot /write 甲");
  await world.write("别处", { chat: other });
  await world.say("@bot /research 乙");
  await world.review("T1");
  await world.say("@bot /design 别处的图", { chat: other });
  await world.review("T4", 1, other);
  await world.say("@bot /design 图");
  await world.review("T5");

  const asked = (task: string, step = 0) => world.model.requests.find((one) => one.task === task && one.step === step);
  expect(asked("T1", 1)?.messages.at(-1)?.content).toContain("researcher on T3: 悄悄话一");
  expect(asked("T3", 1)?.lastResult).toContain("There is no task T2");
  expect([asked("T4")?.brief.includes("悄悄话"), asked("T5")?.brief.includes("悄悄话二")]).toEqual([false, true]);
  for (const command of ["/show T3", "/kanban show T3"]) await world.ask(`@bot ${command}`);
  expect(world.feishu.messages().filter(({ text }) => text.includes("悄悄话"))).toEqual([]);
  expect((await world.cli("kanban", "show", "T3")).stdout).toMatch(/researcher T3 → T1\n\s+悄悄话一/);
});

test("a reviewer's note to the author is for the work that it sends back", async () => {
  const sendBack = [
    ["mailbox_send", { to: "writer", text: "悄悄话" }],
    ["kanban_request_changes", { reason: "太短" }],
  ];
  const world = await startWorld({
    script: (asked) =>
      asked.isReview && !world.store.value("SELECT 1 FROM notes") ? { calls: sendBack } : relayCrew(asked),
  });
  await world.write("甲");
  await world.write("乙");
  const told = world.model.requests.filter(({ brief }) => brief.includes("悄悄话"));
  expect(new Set(told.map(({ task }) => task))).toEqual(new Set(["T1"]));
});

test("work split off after a rejection is reviewed and delivered with the rest, once", async () => {
  const split = (parents: string[]) => call("kanban_create", { title: "配图", assignee: "画师", parents });
  const world = await startWorld();
  world.model.script = relayCrew;
  const first = await world.write("文章");
  world.model.script = (asked) =>
    asked.task === "T1" && !asked.isReview && asked.step < 2
      ? split(asked.step === 0 ? ["T1"] : [])
      : relayCrew({ ...asked, step: 0 });
  await world.say("驳回 要配图", { quote: first });
  await world.say("通过", { quote: await world.review("P1", 2) });
  await world.message("已交付");
  await world.settled();
  expect([world.deliveries().length, world.status(1), world.status(2)]).toEqual([1, "done", "done"]);
  expect(world.model.requests.map(({ lastResult }) => lastResult).join()).toContain("Leave it out of `parents`");
});

test("an agent splits its work within a cap, into one plan with one review and one budget", async () => {
  const split = (title: string) => ["kanban_create", { title, assignee: "画师", parents: ["T1"] }];
  const world = await startWorld({
    config: { limits: { subtasks: 2 } },
    script: (asked) =>
      asked.task === "T1" && asked.step === 0
        ? { calls: [split("封面"), split("封面"), split("插图"), split("海报")] }
        : relayCrew(asked),
  });
  await world.say("@bot /write 图文");
  await world.say("通过", { quote: await world.review("P1") });
  await world.message("P1 图文", "已交付");
  expect(world.model.requests[1]?.lastResult).toContain("at most 2 tasks");
  expect(world.files()).toEqual([
    ["out.md", "T2 []"],
    ["out (T3).md", "T3 []"],
  ]);
  expect(world.deliveries()[0]?.text.match(/T1 的摘要/g)).toHaveLength(1);
  expect(world.deliveries()[0]?.text).toContain(`已用 ${world.model.requests.length * 120} tokens`);
});

test("the reviewer's own edits are recorded as a diff", async () => {
  const { kanban, json } = await startShell();
  await kanban("create", "产品介绍", "--assignee", "writer");
  await kanban("dispatch");
  expect((await json("runs", "T1"))[1].metadata.edits).toContain(
    "-云雀笔记是一款的的团队笔记。\n+云雀笔记是一款轻快的团队笔记。",
  );
  expect(await kanban("show", "T1")).toContain("The reviewer's edits");
});

test.for([
  [
    "revising one file keeps the other",
    {
      calls: [
        ["edit_file", { path: "zh.md", old: "稿", new: "定稿" }],
        ["kanban_complete", { summary: "好" }],
      ],
    },
    ["en.md", "zh.md"],
  ],
  ["saying that all is well keeps both", { text: "没问题" }, ["en.md", "zh.md"]],
  [
    "a deleted file is gone",
    {
      calls: [
        ["delete_file", { path: "en.md" }],
        ["kanban_complete", { summary: "好" }],
      ],
    },
    ["zh.md"],
  ],
] as const)("in the serial flow's last step, %s", async ([, revision, names]) => {
  const draft = {
    calls: [
      ["write_file", { path: "zh.md", content: "中文稿" }],
      ["write_file", { path: "en.md", content: "An English draft" }],
      ["kanban_complete", { summary: "好" }],
    ],
  };
  const { kanban, json } = await startShell({
    script: ({ isReview, task }) =>
      isReview ? call("kanban_approve", { comment: "好" }) : task === "T1" ? draft : revision,
  });
  await kanban("flow", "serial", "甲");
  await kanban("dispatch");
  expect((await json("show", "T3")).files.map(({ name }) => name)).toEqual(names);
});

test("an agent that hands part of its work on still has its own delivered", async () => {
  const write = (path: string) => [
    ["write_file", { path, content: path }],
    ["kanban_complete", { summary: "好" }],
  ];
  const split = ["kanban_create", { title: "配图", assignee: "designer", parents: ["T1"] }];
  const world = await startWorld({
    script: ({ isReview, task }) =>
      isReview
        ? call("kanban_approve", { comment: "好" })
        : { calls: task === "T1" ? [split, ...write("文章.md")] : write("图.md") },
  });
  await world.say("@bot /write 文章并配图");
  await world.say("通过", { quote: await world.review("P1") });
  await world.message("已交付");
  expect(world.files().map(([name]) => name)).toEqual(["图.md", "文章.md"]);
});

test("a skill's link that leads nowhere, or to itself, is a warning", () => {
  const workspace = join(writeFiles(tempFolder(), PACK), "workspace");
  for (const [name, target] of Object.entries({ loop: "loop", gone: "nowhere" }))
    symlinkSync(target, join(workspace, ".agents/skills", name));
  const { skills, warnings } = loadGuidance(workspace);
  expect(skills.map(({ name }) => name)).toContain("press");
  expect(warnings.map(({ path }) => basename(path))).toEqual(["gone", "loop", "SKILL.md"]);
});
