import { expect, onTestFinished, test } from "vitest";
import { getChat } from "../../../src/board/chats.ts";
import { createPlan } from "../../../src/board/plans/plans.ts";
import { type Hold, setHold } from "../../../src/board/runs/holds.ts";
import { claimTask, LOCAL_OWNER } from "../../../src/board/runs/runs.ts";
import { liveCard } from "../../../src/chat/cards/live.ts";
import { ChatText } from "../../../src/chat/chat-text.ts";
import { tempFolder } from "../../support/temp.ts";
import { openSite, wordsOf } from "../../web/board-site.ts";
import { AGENT, APP_ID, CHAT, CLAIM, IN_CHAT, REQUESTER } from "../open-board.ts";

const trouble = (kind: string) => ({ kind, detail: "refused", model: "m", variable: "KEY" }) as Hold;

test.each([
  ["no assignee", null, undefined, true, "ready"],
  ["a bad key", "writer", trouble("bad_key"), true, "blocked"],
  ["an empty balance", "writer", trouble("no_balance"), true, "blocked"],
  ["an outage", "writer", trouble("outage"), false, "running"],
  ["nothing in its way", "writer", undefined, false, "running"],
])("the card and the web board agree on a task with %s", async (_case, assignee, hold, needsPerson, column) => {
  const { board, runtime, html } = await openSite(tempFolder());
  onTestFinished(() => board.store.close());
  const steps = [{ key: "a", title: "周报", assignee, parents: [] }];
  const { requestId } = createPlan(board, REQUESTER, { goal: "周报", steps }, IN_CHAT);
  if (assignee) claimTask(board, AGENT, 1, { ...CLAIM, owner: LOCAL_OWNER });
  setHold(board, "writer", hold);

  const bot = { appId: APP_ID, openId: "ou_bot", name: "bot" };
  const { header } = liveCard(new ChatText({ ...runtime, bot }, getChat(board, CHAT)), requestId);
  expect(header?.subtitle?.content).toBe(needsPerson ? "待处理" : "进行中");
  const page = await html("/board");
  expect(wordsOf(page, `column-${column}`)).toMatch(/ 1 T1 周报/);
  expect(page.match(/id="card-T1"/g)).toHaveLength(1);
  for (const path of ["/board/task/T1", "/board/plan/P1"]) {
    const heading = /<section id="standing".*?<p>|<p class="byline">.*?<\/p>(?!.*id="standing")/s.exec(
      await html(path),
    )?.[0];
    expect(/In progress|Running/.test(heading ?? "In progress"), path).toBe(!needsPerson);
  }
});
