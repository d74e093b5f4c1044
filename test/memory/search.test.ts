import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createPlan } from "../../src/board/plans/plans.ts";
import { cancelTasks } from "../../src/board/tasks/cancel.ts";
import { tasksOf } from "../../src/board/tasks/tasks.ts";
import { memoriesFor, recall, remember } from "../../src/memory/index.ts";
import { CHAT, IN_CHAT, REQUESTER } from "../board/open-board.ts";
import { OTHER_CHAT, startMemory } from "./story.ts";

describe("recall", () => {
  test("finds every stretch of a Chinese title, from one character to all", () => {
    const story = startMemory();
    const title = "给小红书写一篇关于𠮷野家的种草文案并附上三张配图";
    const id = story.deliver(title);
    story.deliver("季度预算");
    const characters = [...title];
    for (let from = 0; from < characters.length; from++) {
      for (let to = from + 1; to <= characters.length; to++) {
        const words = characters.slice(from, to).join("");
        expect(story.recalled(words), words).toEqual([id]);
      }
    }
  });

  test.each(["price", "PRICES", "ｓａａｓ", "cafe", "Q3财报", "财报 pricing", "含税", '"财报" (Q3*'])(
    "finds %s",
    (words) => {
      const story = startMemory();
      const id = story.deliver("Café SaaS pricing，Q3财报", "要写含税价");
      story.deliver("招聘启事");
      expect(story.recalled(words)).toEqual([id]);
    },
  );

  test("puts titles first, then rejections, then the newest, up to the limit", () => {
    const story = startMemory();
    const [rejected, older, newer] = [story.deliver("海报", "太暗"), story.deliver("海报"), story.deliver("海报")];
    const mentioned = story.deliver("周报", "别放海报");
    expect(story.recalled("海报")).toEqual([rejected, newer, older, mentioned]);
    expect([2, 0, -1].map((limit) => recall(story.board, CHAT, "海报", limit).length)).toEqual([2, 0, 0]);
  });

  test("falls back on the same subject only when nothing has the words", () => {
    const story = startMemory();
    const loose = story.deliver("小红书的防晒文案");
    expect(story.recalled("小红书文案")).toEqual([loose]);
    const exact = story.deliver("小红书文案");
    expect(story.recalled("小红书文案")).toEqual([exact]);
  });

  test("keeps chats apart, and tasks without a chat apart from them", () => {
    const story = startMemory();
    const chats = [CHAT, OTHER_CHAT, null];
    const ids = chats.map((chat) => story.ask("周报", chat));
    cancelTasks(story.board, { kind: "host", id: "host" }, ids);
    story.catchUp();
    expect(chats.map((chat) => story.recalled("周报", chat))).toEqual(ids.map((id) => [id]));
    expect(story.recalled("周报", "oc_unknown")).toEqual([]);
  });

  test("no input is a syntax error, or a way into another chat", () => {
    const story = startMemory();
    story.deliver("招聘");
    story.finish(story.ask("周报", OTHER_CHAT));
    const piece = fc.oneof(
      fc.constantFrom(...'" * ( ) : ^ - \0 \ud800 OR NOT NEAR terms: 周报 2x周报'.split(" "), " "),
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        expect(recall(story.board, CHAT, pieces.join(""), 5).map(({ title }) => title)).not.toContain("周报");
      }),
      { numRuns: 500, seed: 1 },
    );
  });
});

describe("a brief", () => {
  test("has the rejection of a similar request, in that chat only", () => {
    const story = startMemory();
    story.deliver("写一篇小红书防晒霜种草文案", "不要用绝对化用语");
    story.deliver("写一篇招聘启事", "薪资要写范围");
    const title = "帮我给新款防晒霜写一篇小红书笔记";
    expect(story.briefed(story.ask(title)).map(({ rejections }) => rejections)).toEqual([["不要用绝对化用语"]]);
    expect(story.briefed(story.ask(title, OTHER_CHAT))).toEqual([]);
  });

  test.each(["帮我写一篇年会主持词", "调研冰岛签证", "黄金走势分析", "Please write a poem for the team", "写"])(
    "has nothing for %s",
    (title) => {
      const story = startMemory();
      for (const done of ["帮我写一篇招聘启事", "调研竞品", "用户流失分析", "Please write a memo for the board"]) {
        story.deliver(done, "太长");
      }
      expect(story.briefed(story.ask(title))).toEqual([]);
    },
  );

  test("goes by the body and the plan's goal, and leaves out the task's own request", () => {
    const story = startMemory();
    const earlier = story.deliver("竞品定价调研", "要注明来源");
    const steps = [
      { key: "a", title: "竞品定价", assignee: "writer", parents: [] },
      { key: "b", title: "成稿", assignee: "writer", parents: ["a"] },
    ];
    const plan = createPlan(story.board, REQUESTER, { goal: "摸清竞品的定价", steps }, IN_CHAT);
    const [first, second] = tasksOf(story.board, plan.requestId).map(({ id }) => id) as [number, number];
    story.complete(first);
    story.catchUp();
    expect(story.briefed(second).map(({ taskId }) => taskId)).toEqual([earlier]);
    expect(story.briefed(story.ask("急", CHAT, { body: "看看竞品怎么定价" }))[0]?.taskId).toBe(earlier);
  });

  test("finds one old rejection under a hundred like records, and does not repeat them", () => {
    const story = startMemory();
    const rejected = story.deliver("每日芯片动态", "不要引用自媒体");
    story.board.store.transaction(() => Array.from({ length: 100 }, () => story.deliver("每日芯片动态")));
    expect(story.briefed(story.ask("每日芯片动态")).map(({ taskId }) => taskId)).toEqual([rejected]);
  });

  test("sheds all but the newest rejection to fit, and always has the rules", () => {
    const story = startMemory();
    story.deliver("产品介绍", "太长", "缺少价格");
    const rule = remember(story.board, REQUESTER, CHAT, "一律用简体中文");
    const id = story.ask("产品介绍");
    expect(story.briefed(id, 8)).toMatchObject([{ tried: [], worked: "", rejections: ["缺少价格"] }]);
    expect(memoriesFor(story.board, story.task(id), 7)).toEqual({ rules: [rule], records: [] });
  });

  test("leaves out a record that teaches nothing", () => {
    const story = startMemory();
    cancelTasks(story.board, REQUESTER, [story.ask("产品介绍")]);
    story.catchUp();
    expect(story.briefed(story.ask("产品介绍"))).toEqual([]);
  });
});
