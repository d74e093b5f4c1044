import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { convertOffice, missingOfficeParts } from "../../src/documents/programs/libreoffice.ts";
import { call, type Reply } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";
import { enter } from "../web/visit.ts";
import { type Benchmark, median, ms } from "./benchmark.ts";
import { until, withServer } from "./server.ts";

const TIMES = 5;
const path = "deck.pptx";
const bullets = ["营收同比增长 55%", "复购率达到 41%", "会员超过 26 万"];
const chart = { labels: ["2023", "2024", "2025", "2026"], series: [{ name: "营收", values: [620, 1480, 2650, 4100] }] };
const table = { header: ["年份", "进展"], rows: bullets.map((words, at) => [`${2024 + at}`, words]) };
const slides = Array.from({ length: 10 }, (_, at) => ({
  title: `第 ${at + 1} 页的要点`,
  ...(at > 0 && [{ bullets }, { chart }, { table }][at % 3]),
}));
const VIEW = call("view_pages", { path });

/** Each file under `root`, with the time at which it was written. */
function stamps(root: string): string[] {
  const names = readdirSync(root, { recursive: true, encoding: "utf8" });
  return names.map((name) => `${name} ${statSync(join(root, name)).mtimeMs}`);
}

/** A new server makes the deck, and then its author and its reviewer each ask for the pages. */
async function serveDeck(folder: string, page_pictures: boolean) {
  const home = mkdtempSync(join(folder, "home-"));
  const waits: number[] = [];
  let [asked, written] = [0, [] as string[]];
  const script = ({ isReview, step, lastResult }): Reply => {
    if (!isReview && step === 0) return call("make_slides", { path, slides });
    if (step === (isReview ? 0 : 1)) {
      asked = performance.now();
      return VIEW;
    }
    waits.push(performance.now() - asked);
    assert.match(lastResult, /has 10 slides/);
    if (isReview) return call("kanban_approve", { comment: "可以" });
    written = stamps(join(home, "pages"));
    return call("kanban_complete", { summary: "做好了" });
  };
  return withServer(
    folder,
    script,
    async ({ playground, url, env }) => {
      const { feishu } = playground;
      await playground.connect(`${url}/feishu/webhook`);
      await feishu.say({ from: feishu.people[0], text: "@bot /design 路演" });
      await until(() => feishu.messages().some(({ text }) => text.includes(page_pictures ? "全部 10 页" : "待审核")));
      const file = feishu.messages().find(({ file }) => file?.name.endsWith(".pptx"))?.file;
      if (page_pictures) {
        const visit = await enter((await runProgram(["web"], env)).stdout.trim());
        const pictures = (await (await visit("/board/task/T1")).text()).match(/(?<=<img src=")[^"]+page=\d+/g) ?? [];
        assert(new Set(pictures).size === 10, "the web board does not show the slides");
        for (const address of pictures) assert((await visit(address.replace("&amp;", "&"))).ok);
      }
      const isOnce = written.length > 10 && stamps(join(home, "pages")).join() === written.join();
      return { first: waits[0] as number, again: waits[1] as number, deck: file?.bytes as Buffer, isOnce };
    },
    { home, config: { page_pictures } },
  );
}

async function bare(deck: Buffer, folder: string, profile: string): Promise<number> {
  const cwd = mkdtempSync(join(folder, "bare-"));
  writeFileSync(join(cwd, path), deck);
  const args = [`-env:UserInstallation=file://${profile}`, "--headless", "--convert-to", "pdf", path];
  const start = performance.now();
  await promisify(execFile)("soffice", args, { cwd });
  assert(statSync(join(cwd, "deck.pdf")).size > 0);
  return performance.now() - start;
}

export const pages: Benchmark = {
  title: "pictures of a 10-slide deck, beside LibreOffice's own conversion to PDF",
  async run(folder) {
    assert(!missingOfficeParts().includes("impress"), "this needs libreoffice-impress");
    const { isOnce, deck } = await serveDeck(folder, true);
    const profile = mkdtempSync(join(folder, "profile-"));
    await bare(deck, folder, profile); // The first start fills the profile.
    const samples: Record<"first" | "again" | "floor" | "own", number>[] = [];
    while (samples.length < TIMES) {
      const floor = await bare(deck, folder, profile);
      const start = performance.now();
      assert(await convertOffice(deck, { from: "pptx", to: "pdf" }, folder));
      const own = performance.now() - start;
      // With no overview, the author's first look does not include the making of the deck.
      samples.push({ ...(await serveDeck(folder, false)), floor, own });
    }
    const middle = (key: keyof (typeof samples)[number]) => median(samples.map((sample) => sample[key]));
    const ratio = middle("first") / middle("floor");
    return [
      { figures: `bare LibreOffice: ${ms(middle("floor"))}; as we start it, with no self-test: ${ms(middle("own"))}` },
      {
        figures: `ten pictures, their checks and the overview: ${ms(middle("first"))}, ${ratio.toFixed(2)} times the bare one`,
        target: "at most 1.5",
        isMet: ratio <= 1.5,
      },
      {
        figures: `a second look: ${ms(middle("again"))}`,
        target: "drawn once for the author, the reviewer, the card and the web board",
        isMet: isOnce,
      },
    ];
  },
};
