import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { CHAT } from "../board/open-board.ts";
import { PROGRAM } from "../support/program.ts";
import { type Benchmark, median, ms, timed } from "./benchmark.ts";
import { homeWithBoard, SIZES, tasksLabel } from "./fixture.ts";

const CALLS = 31;
const MOST_RATIO = 4;
const CREATE = [PROGRAM, "kanban", "create", "产品介绍", "--assignee", "writer", "--chat", CHAT, "--json"];

export const create: Benchmark = {
  title: `\`kanban create --json\` against \`node -e 0\`, medians of ${CALLS}`,
  async run(folder) {
    return SIZES.map((size) => {
      const home = homeWithBoard(folder, size);
      const options = { cwd: home, env: { PATH: process.env.PATH, LARKCREW_HOME: home }, encoding: "utf8" } as const;
      const node = (args: string[]) => execFileSync(process.execPath, args, options);
      assert.equal(JSON.parse(node(CREATE)).id, `T${size + 1}`);
      // In pairs, so that a noisy moment falls on both alike.
      const pairs = Array.from({ length: CALLS }, () => ({
        bare: timed(() => node(["-e", "0"])),
        created: timed(() => node(CREATE)),
      }));
      const bare = median(pairs.map((pair) => pair.bare));
      const created = median(pairs.map((pair) => pair.created));
      return {
        figures: `${tasksLabel(size)}: ${ms(created)} against ${ms(bare)}, ${(created / bare).toFixed(2)} times`,
        target: `at most ${MOST_RATIO} times`,
        isMet: created / bare <= MOST_RATIO,
      };
    });
  },
};
