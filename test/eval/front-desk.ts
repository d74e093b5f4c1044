import { createPlan } from "../../src/board/plans/plans.ts";
import { call, forever, type Script, startModelServer } from "../support/model-server.ts";
import type { FRONT_DESK_CASES, Setting } from "./front-desk-cases.ts";
import { openRoom } from "./room.ts";

// Only the planner is the model being judged. The rest of the crew is a script, which sets each situation up.

type Case = (typeof FRONT_DESK_CASES)[number];
type Desk = Awaited<ReturnType<typeof openDesk>>;

const CREW = ["writer", "researcher", "designer", "coder", "analyst", "reviewer"];
const PIECE = "# 云雀笔记\n\n一款轻快的团队笔记：打开就写，多人同改不打架。\n\n每人每月 29 元，现在就来试试吧。\n";
const QUOTES = "甲：每月 300 元，无开通费。\n乙：每月 220 元，开通费 1200 元。\n丙：每年 3400 元。\n";

const writes: Script = ({ isReview, task }) => {
  if (task !== "T1") return forever();
  if (isReview) return call("kanban_approve", { comment: "通读过" });
  return {
    calls: [
      ["write_file", { path: "产品介绍.md", content: PIECE }],
      ["kanban_complete", { summary: "写好了" }],
    ],
  };
};

async function inReview(desk: Desk) {
  desk.crew.script = writes;
  await desk.say("@bot /write 云雀笔记的产品介绍");
  return desk.shown("第 1 版 · 待审核");
}

/** Each returns the message that a quoting sentence quotes. */
const SETTINGS: Record<Setting, (desk: Desk) => Promise<{ id: string } | undefined>> = {
  empty: async () => undefined,
  async talk({ say, feishu }) {
    const lines = [
      "礼盒加姜枣茶，组合价定多少",
      "258 毛利太低，278 可以",
      "那就 278，预算先给 15 万",
      "库存不够，我明天下单补到 4000",
    ];
    for (const [at, text] of lines.entries()) await say(text, { from: feishu.people[at % 2] });
    return undefined;
  },
  file: ({ feishu }) => feishu.attach({ from: feishu.people[1], name: "报价.txt", bytes: Buffer.from(QUOTES) }),
  working: ({ say, shown }) => say("@bot /write 云雀笔记的产品介绍").then(() => shown("正在处理")),
  plan: ({ say, shown }) => say("@bot /flow serial 秋季发布会").then(() => shown("正在处理")),
  async question({ say, shown, crew }) {
    crew.script = ({ task, brief }) =>
      task === "T1" && !brief.includes("(answer)") ? call("kanban_block", { reason: "这篇写给谁看？" }) : forever();
    await say("@bot /write 云雀笔记的产品介绍");
    return shown("有个问题");
  },
  review: inReview,
  async reason(desk) {
    await desk.say("驳回", { quote: (await inReview(desk)).id });
    return desk.shown("哪里要改？");
  },
  async delivery(desk) {
    await desk.say("通过", { quote: (await inReview(desk)).id });
    return desk.shown("交付 · 第 1 版");
  },
  async draft({ say, shown, board, feishu }) {
    await say("@bot /lang 中文").then(() => shown("中文"));
    const requester = feishu.people[0].openId;
    const steps = [
      { key: "research", title: "调研同类发布会", assignee: "researcher", parents: [] },
      { key: "write", title: "写发布会方案", assignee: "writer", parents: ["research"] },
    ];
    createPlan(
      board,
      { kind: "person", id: requester },
      { goal: "秋季发布会方案", steps, isDraft: true },
      { chatId: feishu.group.id, requester },
    );
    return shown("计划草稿");
  },
  assignment: ({ say, shown, feishu }) =>
    say("@bot /create 订周五的会议室 --assignee @发起人", { from: feishu.people[1] }).then(() =>
      shown("这个任务交给你"),
    ),
  schedule: ({ say, shown }) => say("@bot /every 每天 9:00 /write 日报").then(() => shown("已设定")),
  time: ({ say, shown }) => say("@bot /every 每天 /write 日报").then(() => shown("几点")),
};

/** Says one sentence to a bot of its own in `home`, and returns what came of it. */
export async function tryAtFrontDesk(one: Case, variables: Record<string, string | undefined>, home: string) {
  const desk = await openDesk(variables, home);
  try {
    const { store } = desk.board;
    const card = await SETTINGS[one.setting](desk);
    await desk.until(() => desk.isQuiet());
    await desk.say(`@bot ${one.text}`, { quote: one.isQuoting ? card?.id : undefined });
    await desk.until(
      () =>
        desk.isQuiet() &&
        !store.value("SELECT 1 FROM tasks WHERE kind = 'planner' AND status NOT IN ('done', 'cancelled')"),
    );
    const outcomes = outcomesIn(store);
    const isRight = one.expected.split(" or ").some((expected) => {
      const [kind, word = ""] = expected.split(" ");
      return outcomes.some((outcome) => outcome.split(" ")[0] === kind && outcome.includes(word));
    });
    return {
      isRight,
      outcomes,
      tokens: store.value("SELECT total(input_tokens + output_tokens) FROM usage WHERE role = 'planner'"),
    };
  } finally {
    await desk.close();
  }
}

function outcomesIn(store) {
  const acts = store.values("SELECT command FROM acts WHERE origin = 'planner' AND state <> 'refused'");
  const inputs = store.values("SELECT iif(source IS NULL, name, source) FROM attachments").join(" ");
  const isRevised = store.value("SELECT 1 FROM plans WHERE revision > 1");
  const replies = store
    .all("SELECT kind, text FROM conversation WHERE task_id NOT NULL AND kind <> 'said'")
    .flatMap(({ kind, text }) => {
      if (kind === "proposal") return isRevised ? "revised" : `work ${inputs}`;
      return acts.length > 0 || text === "" ? [] : `${kind === "question" ? "ask" : kind} ${text}`;
    });
  const started = acts.some((command) => /^\/(write|research|design|code|flow)\b/.test(command));
  return [...acts, ...replies, ...(started ? [`work ${inputs}`] : [])];
}

async function openDesk(variables: Record<string, string | undefined>, home: string) {
  const crew = await startModelServer(forever);
  const room = await openRoom(variables, home, { url: crew.url, roles: CREW });
  return { ...room, crew, close: () => room.close().finally(crew.close) };
}
