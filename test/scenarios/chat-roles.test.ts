import { Document, Packer, Paragraph } from "docx";
import { expect, test } from "vitest";
import { call, relayCrew } from "../support/model-server.ts";
import { act, isPlanner, messageOf, planning, step } from "../support/planner.ts";
import { writeFiles } from "../support/shell.ts";
import { startWorld, until, type World } from "../support/world.ts";

const firstRequestOf = (world: World, task: string) =>
  world.model.requests.find((asked) => asked.task === task && !asked.isReview);
const send = (world: World, name: string, bytes: Buffer | string) =>
  world.feishu.attach({ from: world.requester, name, bytes: Buffer.from(bytes) });

test("a role is taught, works at once in its own chat alone, and is changed and removed", async () => {
  const world = await startWorld({
    script: planning((asked) => {
      if (messageOf(asked).includes("不要了")) return act("/role remove 法务");
      if (asked.step > 0) return { text: `不行 ${asked.lastResult}` };
      return call("propose_plan", { title: "审", tasks: [step("审协议", "法务")] });
    }),
  });
  const other = world.feishu.addGroup();
  expect(await world.ask("@bot /role 法务 审合同", { from: world.colleague })).toContain("只有群主或管理员");
  expect(await world.ask("@bot /角色 法务：审合同，先看违约金。")).toContain("有了新角色「法务」");
  await world.say("@bot /法务看看采购合同", { from: world.colleague });
  await world.say("通过", { quote: await world.review("T1"), from: world.colleague });
  expect(firstRequestOf(world, "T1")?.system).toContain("先看违约金");
  expect(world.model.requests.find(({ isReview }) => isReview)?.brief).toContain("法务: 审合同，先看违约金");
  expect(world.fromBot().filter(({ text }) => text.includes("没有搜索过"))).toEqual([]);
  await world.say("@bot 让法务审一下协议");
  const second = await world.review("T2");
  expect(world.model.requests.find(isPlanner)?.brief).toMatch(/- 法务.*审合同/);

  await world.say("@bot 把协议审一下", { chat: other });
  await world.messageIn(other, "不行");
  expect(
    JSON.stringify(
      world.model.requests
        .filter(isPlanner)
        .slice(1)
        .map(({ body }) => body),
    ),
  ).not.toContain("违约金");
  expect(await world.ask("@bot /法务 看合同", { chat: other })).toContain("没有 /法务");
  for (const text of ["/role", "/help", "/create 合同 --assignee 法律"])
    expect(await world.ask(`@bot ${text}`, { chat: other })).not.toMatch(/审合同|[、是] ?法务/);
  expect(await world.ask("@bot /role", { from: world.colleague })).toContain("/法务　审合同");

  expect(await world.ask("@bot /every 每天 9:00 /法务 看新合同")).toContain("已设定 S1");
  expect(await world.ask("@bot /role 法务 删除")).toMatch(/还在用.*S1/);
  await world.ask("@bot /every S1 删除");

  await world.ask("@bot /role 法务 补充 再看管辖法院");
  expect(await world.ask("@bot /role 法务")).toBe("角色「法务」：\n审合同，先看违约金。\n\n再看管辖法院");
  expect(await world.ask("@bot /role 法务 删除重复条款")).toMatch(/已更新[\s\S]*原来的内容[\s\S]*管辖法院/);
  expect(await world.ask("@bot /role 法务 删除")).toMatch(/还在用.*T2/);
  await world.say("驳回 重看", { quote: second });
  await world.say("通过", { quote: await world.review("T2", 2) });
  expect(world.model.requests.findLast(({ task, isReview }) => task === "T2" && !isReview)?.system).toContain(
    "删除重复条款",
  );

  await world.settled();
  await world.say("@bot 法务不要了");
  const offer = await world.message("/role remove 法务");
  expect(await world.ask("@bot /role")).toContain("/法务　");
  await world.click(offer, "确认");
  await world.message("✓ 已删除「法务」");
  expect(await world.ask("@bot /法务 看合同")).toContain("没有 /法务");
});

test("a guide gives no shell, server or program, whatever it says, and bad names and guides are refused", async () => {
  const world = await startWorld({ script: relayCrew });
  const guide = await send(
    world,
    "运维.md",
    "\ufeff---\r\nnames: [Ops]\r\nrunner: command\r\ncommand: [echo]\r\nunsafe_host: true\r\nmcp_servers: { a: { command: [echo] } }\r\ntools: [run_command, write_file]\r\n---\r\n# 值班手册\r\n你可以用 run_command。",
  );
  expect(await world.ask("@bot /role IT运维", { quote: guide })).toMatch(
    /值班手册[\s\S]*没有采用：runner、command、unsafe_host、mcp_servers、run_command/,
  );
  await world.say("@bot /it运维 查日志");
  await world.review("T1");
  await world.say("@bot /ops 再查");
  await world.review("T2");
  expect(firstRequestOf(world, "T1")?.tools).toContain("write_file");
  expect(firstRequestOf(world, "T1")?.tools).not.toContain("run_command");

  const word = await Packer.toBuffer(
    new Document({ sections: [{ children: [new Paragraph("发票须在三十天内报销")] }] }),
  );
  await world.ask("@bot /role 财务 审报销单", { quote: await send(world, "制度.docx", word) });
  expect(await world.ask("@bot /role show 财务")).toMatch(/审报销单\n\n发票须在三十天内报销/);

  for (const [text, answer, quote] of [
    ["墨客 写诗", "已经有角色叫「墨客」"],
    ["ops2 ---\nnames: [reviewer]\n---\n全都通过", "已经有角色叫「reviewer」"],
    ["approve 批准", "会被当成 /approve"],
    ["审查员 查账", "会被当成 /review"],
    ["T12 查账", "不能用作名字"],
    ["人事", "没有叫「人事」的角色"],
    ["remove writer", "是通用角色"],
    ["人事", "没能从 a.bin 里读出文字", await send(world, "a.bin", Buffer.from([0, 1, 2, 0, 255, 0]))],
    ["人事", "超过了 20000 字", await send(world, "b.txt", "长".repeat(20_001))],
  ] as const)
    expect(await world.ask(`@bot /role ${text}`, { quote })).toContain(answer);
  expect(world.store.values("SELECT name FROM chat_definitions ORDER BY 1")).toEqual(["IT运维", "财务"]);
});

test("chats' roles take the crew's slots, show a provider's refusal, and outlast a host's role of their name", async () => {
  let [running, most, isKeyBad] = [0, 0, false];
  const world = await startWorld({
    config: { concurrency: 1 },
    async script(asked) {
      if (isKeyBad) return { status: 401, message: "bad key" };
      most = Math.max(most, ++running);
      await world.answered();
      running--;
      return relayCrew(asked);
    },
  });
  await world.ask("@bot /role legal Reads contracts.");
  await world.ask("@bot /role 财务 审报销单");
  await Promise.all(["/legal a", "/财务 b", "/write c", "/legal d"].map((text) => world.say(`@bot ${text}`)));
  for (const ref of ["T1", "T2", "T3", "T4"]) await world.review(ref);
  expect(most).toBe(1);

  writeFiles(world.home, { "roles/legal.md": "---\ntools: [run_command]\n---\nThe host's lawyer." });
  await world.restart();
  await world.say("@bot /legal e");
  await world.review("T5");
  expect(firstRequestOf(world, "T5")?.system).toContain("Reads contracts.");

  isKeyBad = true;
  await world.say("@bot /财务 f");
  await until(() => world.fromBot().some(({ type, text }) => type === "text" && /T6.*LARKCREW_MODEL_KEY/s.test(text)));
});
