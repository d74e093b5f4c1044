import assert from "node:assert/strict";
import { formatDate } from "../../src/base/time.ts";
import { recordUsage } from "../../src/board/runs/budgets.ts";
import type { Run } from "../../src/board/runs/runs.ts";
import { linkTo } from "../../src/chat/web-links.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import { WebBoard } from "../../src/web/mount.ts";
import { CHAT } from "../board/open-board.ts";
import { type Benchmark, type Finding, median, ms } from "./benchmark.ts";
import { homeWithBoard, SIZES, tasksLabel } from "./fixture.ts";

const MOST_RATIO = 1.5;
const WARM_UP = 10;
const SAMPLES = 60;
/** A name, an address, what the page must show, and whether its time must stay level. The rest stop at a cap. */
const PAGES: [string, string, string, boolean][] = [
  ["the board", "/board", "card-T", true],
  ["old closed tasks", "/board?status=done&before=500", "card-T", true],
  ["a role", "/board?role=writer", "card-T", false],
  ["a role with no tasks", "/board?role=reviewer", 'id="clear"', false],
  ["a common word", "/board?q=介绍", "card-T", false],
  ["a word in no task", "/board?q=鲸", 'id="clear"', false],
  ["an id", "/board?q=T12", "named-card-T12", false],
  ["the overview", "/board/overview", 'id="by-role"', false],
];

export const board: Benchmark = {
  title: "the web board's pages, from the request to the last byte of HTML, with no network",
  async run(folder) {
    const sites = [await openSite(folder, SIZES[0]), await openSite(folder, SIZES[1])];
    const findings: Finding[] = [];
    for (const chatId of [CHAT, null]) {
      for (const [name, path, sign, isLevel] of PAGES) {
        const samples: [number[], number[]] = [[], []];
        // By turns, so that a noisy moment falls on both boards alike.
        for (let turn = -WARM_UP; turn < SAMPLES; turn++) {
          for (const [index, site] of sites.entries()) {
            const start = performance.now();
            const html = await site.visit(chatId, path);
            if (turn >= 0) samples[index]?.push(performance.now() - start);
            assert(html.includes(sign), `${path} does not show ${sign}`);
          }
        }
        const ratio = median(samples[1]) / median(samples[0]);
        const times = samples.map((all, index) => `${ms(median(all))} at ${tasksLabel(SIZES[index] as number)}`);
        findings.push({
          figures: `${chatId ? "a chat" : "an admin"}, ${name}: ${times.join(", ")}, ratio ${ratio.toFixed(2)}`,
          ...(isLevel && { target: `at most ${MOST_RATIO}`, isMet: ratio <= MOST_RATIO }),
        });
      }
    }
    for (const site of sites) site.close();
    return findings;
  },
};

async function openSite(folder: string, size: number) {
  const home = homeWithBoard(folder, size);
  const runtime = await openRuntime(locate({ LARKCREW_HOME: home }, home));
  const { board, config } = runtime;
  const today = { day: formatDate(board.now(), config.timezone), endsAt: board.now() + 86_400_000 };
  const usage = { inputTokens: 100, outputTokens: 10, cachedTokens: 0, cost: 0.001 };
  board.store.transaction(() => {
    for (const run of board.store.all<Run>("SELECT * FROM runs")) recordUsage(board, run, usage, today);
  });
  const { routes } = new WebBoard(runtime);
  return {
    async visit(chatId: string | null, path: string) {
      const token = linkTo(board, "", { chatId, expiresAt: today.endsAt }).split("token=")[1];
      return (await routes.request(path, { headers: { cookie: `larkcrew_board=${token}` } })).text();
    },
    close: () => board.store.close(),
  };
}
