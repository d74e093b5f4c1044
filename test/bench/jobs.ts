import assert from "node:assert/strict";
import { join } from "node:path";
import { openRoom } from "../eval/room.ts";
import { playJob } from "../eval/week.ts";
import { WEEK } from "../eval/week-cases.ts";
import { weekCrew } from "../eval/week-crew.ts";
import { type Asked, promptSize, type Script, startModelServer } from "../support/model-server.ts";
import type { Benchmark, Finding } from "./benchmark.ts";

const FIRST_REQUEST_CHARACTERS = 9000;

async function inRoom(home: string, script: Script | undefined, work: (room, requests: Asked[]) => Promise<Finding[]>) {
  const model = await startModelServer(script);
  const env = {
    PATH: process.env.PATH,
    LARKCREW_HOME: home,
    LARKCREW_MODEL_URL: model.url,
    LARKCREW_MODEL: "scripted",
  };
  const room = await openRoom(env, join(home, "room"));
  return work(room, model.requests).finally(() => room.close().then(model.close));
}

export const jobs: Benchmark = {
  title: "what each job of a team's week costs, with a scripted crew that wastes no call",
  async run(folder) {
    const week = await inRoom(join(folder, "week"), weekCrew, async (room, requests) => {
      const findings: Finding[] = [];
      for (const [name, job] of Object.entries(WEEK)) {
        const { missed, messages, feishuCalls, taps } = await playJob(room, job);
        assert.deepEqual(missed, [], name);
        const asked = requests.splice(0);
        const characters = asked.reduce((sum, one) => sum + promptSize(one), 0);
        findings.push({
          figures: `${name}: model calls ${asked.length}, prompt characters ${characters}, chat messages ${messages.length}, Feishu calls ${feishuCalls}, taps ${taps}`,
        });
      }
      return findings;
    });
    const plain = await inRoom(join(folder, "plain"), undefined, async (room, requests) => {
      await room.say("@bot /write 一篇产品介绍");
      await room.shown("待审核");
      return requests
        .filter(({ step }) => step === 0)
        .map((one) => ({
          figures: `the ${one.isReview ? "reviewer" : "writer"}'s first request for a plain piece: ${promptSize(one)} characters`,
          target: `at most ${FIRST_REQUEST_CHARACTERS}`,
          isMet: promptSize(one) <= FIRST_REQUEST_CHARACTERS,
        }));
    });
    return [...week, ...plain];
  },
};
