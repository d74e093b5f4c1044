import assert from "node:assert/strict";
import { handlers } from "../../handlers/index.ts";
import { createLog } from "../../src/base/log.ts";
import { latestEventId } from "../../src/board/events.ts";
import { laneHeads, nextDeadline } from "../../src/board/runs/queue.ts";
import { factKey } from "../../src/chat/inbound/facts.ts";
import { Router } from "../../src/chat/inbound/router.ts";
import type { Message } from "../../src/chat/message.ts";
import { postNotices } from "../../src/chat/notices/notices.ts";
import { fireSchedules } from "../../src/chat/notices/recurring.ts";
import { sendReminders } from "../../src/chat/notices/reminders.ts";
import { chaseDeadlines } from "../../src/chat/todos/chase.ts";
import { sweepPlans, takePacedTurns } from "../../src/plans/turns.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import { APP_ID, CHAT, REQUESTER } from "../board/open-board.ts";
import { type Benchmark, median, ms, timed } from "./benchmark.ts";
import { homeWithBoard } from "./fixture.ts";

const SIZES = [10_000, 100_000];
const TRIES = 21;
const MOST_RATIO = 1.5;
const BOT = { appId: APP_ID, openId: "ou_bot", name: "Larkcrew" };

// In the fixture T4 is delivered, T8 waits for a person, and T13 for a slot.
const SAID = [
  ...[
    "/write 介绍",
    "/research 竞品",
    "/design 海报",
    "/code 脚本",
    "/review 这段话",
    "/create 介绍 --assignee writer --parent T13",
  ],
  ...[
    "/flow 汇总 方案",
    "/plan 发布会",
    "帮我们筹备发布会",
    "/start",
    "/pause",
    "/resume",
    "/every 每天 9:00 /write 日报",
    "/every",
  ],
  ...[
    "/approve T8",
    "通过",
    "/reject T8 太长",
    "/revise T8 短一点",
    "改 短一点",
    "/restore T8 v1",
    "/replace T8",
    "/attach T13 材料",
  ],
  ...[
    "/delegate T8 @_user_2",
    "/mine",
    "/board",
    "/show T4",
    "/comment T13 好",
    "/cancel T13",
    "/retry T13",
    "/accept T13",
  ],
  ...[
    "/recall 介绍",
    "/remember 用短句",
    "/forget R1",
    "/reviewers",
    "/reviewers @_user_2",
    "/budget",
    "/lang en",
    "/admin",
    "/help",
  ],
  ...[
    "/kanban list",
    "/kanban list --status done",
    "/kanban list --assignee nobody",
    "/kanban stats",
    "/kanban runs T4",
    "/kanban archive T4",
  ],
  ...[
    "/analyze 销量",
    "/answer T13 可以",
    "/submit T13 好了",
    "/remind 明天10点 开会",
    "/remind",
    "/todo @_user_2 明天交报价",
    "/todo",
    "/done T13",
    "/brand #1F6B4A",
    "/role 法务 审合同",
    "/history",
  ],
];

class Undo extends Error {}

export const scale: Benchmark = {
  title: "each chat command with its cards, and the cron sweep, at 100,000 tasks in one chat against 10,000",
  async run(folder) {
    const missing = handlers.commands.filter(({ name }) => !SAID.some((text) => text.startsWith(`/${name}`)));
    assert.deepEqual(missing, [], "every command must be measured");
    const boards = await Promise.all(SIZES.map((size) => open(homeWithBoard(folder, size, true))));
    const rows = [...SAID, "the sweep"].map((name) => {
      // In turns, so that a noisy moment falls on both alike.
      const tries = Array.from({ length: TRIES }, () =>
        boards.map((board) => (SAID.includes(name) ? board.say(name) : board.sweep())),
      );
      const [small = 0, large = 0] = SIZES.map((_, at) => median(tries.map((pair) => pair[at] as number)));
      return { name, small, large, ratio: large / small };
    });
    for (const { close } of boards) close();
    const shown = rows
      .sort((a, b) => b.ratio - a.ratio)
      .filter(({ ratio, name }, at) => at < 3 || ratio > MOST_RATIO || !SAID.includes(name));
    return [
      {
        figures: `${SAID.length} commands take ${ms(median(rows.map(({ large }) => large)))} at the median; the steepest:`,
      },
      ...shown.map(({ name, small, large, ratio }) => ({
        figures: `${name}: ${ms(large)} against ${ms(small)}, ${ratio.toFixed(2)} times`,
        target: `at most ${MOST_RATIO}`,
        isMet: ratio <= MOST_RATIO,
      })),
    ];
  },
};

async function open(home: string) {
  const runtime = await openRuntime(locate({ LARKCREW_HOME: home }, home));
  const { board } = runtime;
  const services = { ...runtime, bot: BOT };
  const log = createLog("error", [], { write: assert.fail });
  const router = new Router(services, handlers, Number.MAX_SAFE_INTEGER);
  const owner = { [factKey({ kind: "owner", chatId: CHAT })]: { value: REQUESTER.id } };
  const mentions = [
    { key: "@_user_1", id: BOT.openId, name: BOT.name },
    { key: "@_user_2", id: "ou_other", name: "同事" },
  ];
  return {
    /** Undone afterwards, so that every try meets the same board. */
    say(text: string) {
      const message: Message = {
        kind: "message",
        id: "om_bench",
        chatId: CHAT,
        isDirect: false,
        senderId: REQUESTER.id,
        writtenAt: board.now(),
        quotedId: null,
        threadId: null,
        text: `@_user_1 ${text}`,
        mentions,
        resources: [],
      };
      let time = 0;
      assert.throws(
        () =>
          board.store.transaction(() => {
            time = timed(() => {
              router.handle(message, owner);
              while (board.store.setting("cursor:notices") !== latestEventId(board)) postNotices(services, log);
            });
            throw new Undo();
          }),
        Undo,
      );
      return time;
    },
    sweep: () =>
      timed(() => {
        sweepPlans(runtime, assert.ifError);
        takePacedTurns(runtime, assert.ifError);
        fireSchedules(services);
        sendReminders(services);
        chaseDeadlines(services);
        laneHeads(board);
        nextDeadline(board);
      }),
    close: () => board.store.close(),
  };
}
