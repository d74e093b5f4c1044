import { expect, test } from "vitest";
import { splitCommandLine } from "../../src/chat/language/command-line.ts";
import { create } from "../../src/verbs/kanban/making.ts";
import { call, forever, relayCrew } from "../support/model-server.ts";
import { planning } from "../support/planner.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until } from "../support/world.ts";

test.for([
  ["写 产品 介绍 --assignee 墨客", ["--assignee=墨客", "--", "写 产品 介绍"]],
  [
    "“产品 介绍”　—body　“先 --review 再发”　——priority＝80",
    ["--body=先 --review 再发", "--priority=80", "--", "产品 介绍"],
  ],
  [
    "「云雀」it's 介绍 --body 第一行\n- 第二  行 --review",
    ["--body=第一行\n- 第二  行", "--review", "--", "「云雀」it's 介绍"],
  ],
  [
    "--parent T1 t2，T3 组装 --priority -5",
    ["--parent=T1", "--parent=t2", "--parent=T3", "--priority=-5", "--", "组装"],
  ],
  ["说明 git push --force --body 别用 --no-verify", ["--body=别用 --no-verify", "--", "说明 git push --force"]],
  ["甲 --reviewer@_user_1 @_user_2", ["--reviewer=@_user_1", "--reviewer=@_user_2", "--", "甲"]],
] as const)("%j is split as its writer meant", ([line, argv]) => {
  expect(splitCommandLine(line, create)).toEqual(argv);
});

test("each role has its command", async () => {
  const world = await startWorld({ script: forever });
  for (const command of ["/research 甲", "设计 乙", "/code 丙 --force", "/review 丁"])
    await world.ask(`@bot ${command}`);
  expect(world.store.values("SELECT assignee || ' ' || title FROM tasks")).toEqual([
    "researcher 甲",
    "designer 乙",
    "coder 丙 --force",
    "reviewer 丁",
  ]);
});

test("/review of a person's own file delivers it mended, with no second agent review", async () => {
  const mend = {
    calls: [
      ["edit_file", { path: "稿.md", old: "的的", new: "的" }],
      ["kanban_approve", { comment: "改了一处" }],
    ],
  };
  const world = await startWorld({ script: () => mend });
  const file = await world.feishu.attach({ from: world.requester, name: "稿.md", bytes: Buffer.from("我的的稿") });
  await world.say("@bot /review", { quote: file });
  await world.say("通过", { quote: await world.review() });
  await world.message("已交付");
  expect([world.files(), world.model.requests.length]).toEqual([[["稿.md", "我的稿"]], 1]);
});

test("a tweak of reviewed material is the reviewer's to make", async () => {
  const world = await startWorld({ script: () => call("kanban_approve", { comment: "可以" }) });
  const file = await world.feishu.attach({ from: world.requester, name: "稿.md", bytes: Buffer.from("我的稿") });
  await world.say("@bot /review", { quote: file });
  await world.say("改 标题短一点", { quote: await world.review() });
  await world.review("T1", 2);
  const brief = world.model.requests.at(-1)?.brief;
  expect(brief).toMatch(/make the tweaks below yourself.*\n- 标题短一点/);
  expect(brief).not.toContain("Do not review, or mend");
});

test("a chat can name no host path, other chat or author, and bad input makes nothing", async () => {
  const world = await startWorld({ script: forever });
  await world.ask("@bot /create 别处的", { chat: world.feishu.addGroup() });
  const refused = {
    "/create 甲 --workspace dir:/etc": "--workspace 只能在服务器",
    "/create 甲 --body-file /etc/hosts": "--body-file 只能在服务器",
    "/create 甲 --chat oc_1": "--chat 只能在服务器",
    "/kanban comment T1 x --author 老板": "--author 只能在服务器",
    "/kanban attach T1 /etc/hosts": "attach 只能在服务器",
    "/kanban dispatch": "dispatch 只能在服务器",
    "/kanban swarm x": "不支持 Hermes 的 swarm",
    "/kanban show T1": "找不到任务 T1",
    "/create 甲 --parent T1": "找不到任务 T1",
    "/create 甲 --assignee 墨可": "是不是 墨客",
    "/create 甲 --assignee @ou_typed": "认不出",
    "/create 甲 --project site": "没有可用的项目",
    "/create 说明 --body 介绍 --review 参数的用法": "参数的用法",
    "/create 甲 --asignee 墨客": "是不是 --assignee",
    "/create 甲 --assignee 军师": "没有叫",
    "/create --assignee 墨客": "缺少参数",
  };
  for (const [command, words] of Object.entries(refused))
    expect(await world.ask(`@bot ${command}`), command).toContain(words);
  expect(await world.ask("@bot /kanban list")).toBe("没有任务。");
  expect(world.store.value("SELECT count(*) FROM requests")).toBe(1);
  const help = await world.ask("@bot /kanban");
  expect([help.includes("/kanban link PARENT CHILD"), help.includes("body-file"), help.includes("dispatch")]).toEqual([
    true,
    false,
    false,
  ]);
});

test("only the requester, a reviewer or an admin may change a task, or take over its result", async () => {
  const world = await startWorld({ script: forever });
  await world.ask("@bot /write 甲");
  const changes = [
    "edit T1 --body 乙",
    "assign T1 探子 --reclaim",
    "block T1",
    "schedule T1",
    "archive T1",
    "cancel T1",
    "create 乙 --parent T1",
  ];
  for (const change of changes)
    expect(await world.ask(`@bot /kanban ${change}`, { from: world.colleague }), change).toContain("只有发起人");
  expect(await world.ask("@bot /kanban complete T1 --result 好了")).toContain("不能在群里代它完成");
  expect(await world.ask("@bot /kanban approve T1")).toContain("没有等待审核的版本");
  expect([world.status(1), world.status(2)]).toEqual(["running", undefined]);
});

test("an edited body is audited and reaches the running agent", async () => {
  const world = await startWorld();
  world.model.script = async ({ step, isReview }) =>
    void (step === 0 && !isReview && (await world.ask("@bot /kanban edit T1 --body 三百字 以内")));
  await world.write();
  expect(world.model.requests[1]?.messages.at(-1)?.content).toContain("now reads:\n三百字 以内");
  expect(world.store.get("SELECT actor, payload_json FROM events WHERE kind = 'edited'")).toEqual({
    actor: world.requester.openId,
    payload: { body: { from: "", to: "三百字 以内" } },
  });
});

test("a cancelled parent releases no child, the child says why, and a retry frees both", async () => {
  const world = await startWorld({ script: forever });
  await world.ask("@bot /research 甲");
  expect(await world.ask("@bot /create 乙 --assignee 墨客 --parent T1")).toContain("等 T1 完成");
  await world.ask("@bot /cancel T1");
  await world.message("T2 乙", "T1 没做完就关闭了");
  world.model.script = relayCrew;
  await world.say("@bot /retry T1");
  await world.review("T2");
});

test("a person completes their task by replying, gets what it builds on, and is called again after a rejection", async () => {
  const world = await startWorld({ script: planning(() => ({ text: "军师收到" })) });
  const from = world.colleague;
  await world.ask("@bot /create 调研 --assignee 探子 --triage");
  await world.ask("@bot /create 报价 --assignee @同事 --parent T1");
  await world.say("@bot /kanban promote T1");
  const first = await world.message("这个任务交给你");
  expect([first.mentioned, first.text.includes("T1 的摘要"), world.files()]).toEqual([
    [from.openId],
    true,
    [["out.md", "T1 []"]],
  ]);
  await world.ask("好的，我明天下午给你", { quote: first, from });
  await world.ask("什么时候要？", { quote: first, from });
  await world.ask("我替他答：10 元", { quote: first });
  await world.settled();
  expect([world.status(2), world.fromBot().at(-1)?.buttons]).toEqual(["ready", []]);
  await world.say("每人每月 29 元", { quote: first, from });
  await world.settled();
  await world.click(await world.message("军师收到"), "作为 T2 的成果提交", undefined, from);
  await world.say("驳回 要正式的报价单", { quote: await world.review("T2") });
  const second = await world.message("被退回了", "要正式的报价单");
  await world.feishu.attach({ from, quote: second.id, name: "报价单.csv", bytes: Buffer.from("月,29") });
  await world.say("通过", { quote: await world.review("T2", 2) });
  await world.message("T2", "已交付");
  expect(world.files().at(-1)).toEqual(["报价单.csv", "月,29"]);
  expect(world.comments(2)).toContain("handoff: 每人每月 29 元");
});

test("a project serves only the chats that it lists", async () => {
  const path = writeFiles(tempFolder(), { "旧.txt": "旧内容" });
  const world = await startWorld({
    script: (asked) => (asked.step === 0 && !asked.isReview ? call("read_file", { path: "旧.txt" }) : relayCrew(asked)),
  });
  const projects = { site: { path, workspace: "dir", chats: [world.feishu.group.id] }, other: { path } };
  writeFiles(world.home, { "config.yaml": JSON.stringify({ projects }) });
  await world.restart();
  expect(await world.ask("@bot /code 甲 --project other")).toBe("没有可用的项目「other」，是不是 site？");
  expect(await world.ask("@bot /code 甲 --project site", { chat: world.feishu.addGroup() })).toContain(
    "没有可用的项目",
  );
  await world.say("@bot /code 甲 --project site");
  await world.review();
  expect(world.model.requests[1]?.lastResult).toBe("旧内容");
});

test("a task made in a shell reports to --chat, its parent's chat, or the home chat", async () => {
  const world = await startWorld({ script: relayCrew });
  const [home, other] = [world.feishu.group, world.feishu.addGroup()];
  writeFiles(world.home, { "config.yaml": `home_chat: ${home.id}` });
  await world.cli("kanban", "create", "甲", "--assignee", "writer");
  await world.cli("kanban", "create", "乙", "--assignee", "writer", "--chat", other.id, "--triage");
  await world.cli("kanban", "create", "丙", "--assignee", "writer", "--parent", "T2");
  await world.cli("kanban", "create", "丁", "--assignee", "writer", "--chat", "none");
  expect((await world.cli("kanban", "dispatch")).stdout).toContain("已唤醒");
  await world.say("通过", { quote: await world.review("T1"), from: world.colleague });
  await world.message("已交付");
  await world.messageIn(other, "T3 丙");
  await until(() => world.status(4) === "done");
  expect(world.feishu.messages().filter(({ text }) => text.includes("T4"))).toEqual([]);
});

test("with no server, dispatch works a chat's task and posts its review", async () => {
  const world = await startWorld({ built: true });
  await world.bot().stop();
  await world.cli("kanban", "create", "甲", "--assignee", "writer", "--chat", world.feishu.group.id);
  expect((await world.cli("kanban", "dispatch")).stdout).toMatch(/仍在等待：\nT1 {2}review/);
  expect(world.fromBot().at(-1)?.buttons).toEqual(["通过", "修改", "驳回"]);
});

test("a chat is told statuses in its own language, and of no flag that it did not type", async () => {
  const world = await startWorld();
  await world.write();
  await world.ask("@bot /flow serial 甲 --pace 每天2:00");
  for (const line of ["/kanban list", "/kanban show T1", "/kanban runs T1", "/kanban stats", "/kanban block T2"])
    expect(await world.ask(`@bot ${line}`), line).toMatch(
      /^(?!.*\b(review|scheduled|todo|blocked|open|completed)\b).*(审核中|完成|待处理)/s,
    );
  for (const line of ["/resume P1 快点", "/resume P1", "/create", "/budget 很多", "/kanban schedule"])
    expect(await world.ask(`@bot ${line}`), line).toMatch(/^(?!.*--).+/s);
});
