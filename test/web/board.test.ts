import { homedir } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { pausePlan, resumePlan } from "../../src/board/plans/plan-life.ts";
import { createPlan } from "../../src/board/plans/plans.ts";
import { createSchedule } from "../../src/board/plans/recurring.ts";
import { MOST_SEARCHED } from "../../src/board/reports/columns.ts";
import { delegateReview } from "../../src/board/review/delegate.ts";
import { completeRun } from "../../src/board/runs/complete.ts";
import { blockRun } from "../../src/board/tasks/blocks.ts";
import { getTask } from "../../src/board/tasks/tasks.ts";
import { AGENT, CHAT, REQUESTER, workOf } from "../board/open-board.ts";
import { tempFolder } from "../support/temp.ts";
import { cardsIn, HOUR, OTHER, openSite, wordsOf } from "./board-site.ts";

async function setUp() {
  const site = await openSite(tempFolder());
  onTestFinished(() => site.board.store.close());
  const plan = (goal: string, chatId: string) =>
    createPlan(
      site.board,
      REQUESTER,
      { goal, steps: [{ key: "a", title: goal, assignee: "coder", parents: [] }] },
      { chatId },
    );
  const found = async (query: Record<string, string>, chatId?: string | null) =>
    cardsIn(await site.html(`/board?${new URLSearchParams(query)}`, chatId));
  return { ...site, plan, found };
}

test("a task's card and its page agree on when its wait began", async () => {
  const { add, board, clock, html, plan, submit } = await setUp();
  const delegated = add("周报");
  const { id: planId } = plan("发布", CHAT);
  submit(delegated);
  pausePlan(board, REQUESTER, planId);
  clock.now += HOUR;
  const began = new Date(clock.now).toISOString();
  delegateReview(board, REQUESTER, getTask(board, delegated).requestId, "ou_deputy");
  resumePlan(board, REQUESTER, planId);
  clock.now += HOUR;
  const timeIn = async (path: string, id: string) =>
    new RegExp(`id="${id}".*?datetime="([^"]+)"`, "s").exec(await html(path))?.[1];
  for (const ref of ["T1", "T2"]) {
    const shown = [await timeIn("/board", `card-${ref}`), await timeIn(`/board/task/${ref}`, "standing")];
    expect(shown, ref).toEqual([began, began]);
  }
});

test("a waiting task says what for and since when, and people's words stay text", async () => {
  const { add, board, claim, clock, html, submit } = await setUp();
  const [asking, reviewed] = [add("<img src=x>"), add("周报")];
  add("后续", { parents: [asking] });
  clock.now += HOUR;
  blockRun(board, AGENT, claim(asking).id, "<b>用哪个价格？</b>");
  clock.now += HOUR;
  submit(reviewed);
  clock.now += 2 * HOUR;
  board.store.update("tasks", asking, { priority: 90, updated_at: clock.now });
  const page = await html(`/board`);
  expect(wordsOf(page, "card-T1")).toMatch(/&lt;img src=x&gt;.*an answer: &lt;b&gt;用哪个价格.*waiting 3 h/);
  expect(wordsOf(page, "card-T2")).toMatch(/Version 1 is waiting for .*waiting 2 h/);
  expect(wordsOf(page, "card-T3")).toMatch(/Waiting for T1 .*waiting 4 h/);
  expect([...page.matchAll(/class="wait"(?: data-ink="(\w+)")?/g)].map(([, ink]) => ink)).toEqual([
    "red",
    "orange",
    undefined,
  ]);
  expect(await html('/board?q="><img src=x>&role=<img src=x>')).not.toContain("<img src=x");
});

test("a chat's link is not told where things are on the host", async () => {
  const { add, board, claim, html } = await setUp();
  blockRun(board, AGENT, claim(add("报表")).id, "Cannot read /srv/private/sales.csv");
  expect(wordsOf(await html("/board"), "card-T1")).toContain("Cannot read …/sales.csv");
  expect(wordsOf(await html("/board", null), "card-T1")).toContain("/srv/private/sales.csv");
});

test("a web address is shown whole, though it holds the name of the host's home", async () => {
  const { add, board, claim, html } = await setUp();
  const address = `https://example.com${homedir()}/a?next=/b/c`;
  blockRun(board, AGENT, claim(add(address)).id, `Cannot open ${address}`);
  expect(wordsOf(await html("/board"), "card-T1").split(address)).toHaveLength(3);
});

test("search finds words of any length and ids, and takes wildcards as text", async () => {
  const { add, found, html } = await setUp();
  for (const title of ["产品介绍", "涨价 10%", "user_id 迁移", "C:\\temp"]) add(title);
  add("Launch plan", { body: "面向产品经理" });
  const cases = { 品: [1, 5], 产品介绍: [1], "%": [2], _: [3], "\\": [4], "LAUNCH　经理": [5], "'": [], "\0涨": [2] };
  for (const [q, ids] of Object.entries(cases)) expect(await found({ q }), q).toEqual(ids);
  for (const q of ["T3", "ｔ３", "#3"])
    expect(wordsOf(await html(`/board?q=${encodeURIComponent(q)}`), "named")).toContain("user_id");
});

test("search finds a plan by its name or its goal, in this chat only", async () => {
  const { board, html } = await setUp();
  const steps = [{ key: "a", title: "第一步", assignee: "coder", parents: [] }];
  for (const chatId of [CHAT, OTHER])
    createPlan(board, REQUESTER, { title: "秋季发布会", goal: "让经销商了解新品", steps }, { chatId });
  const plans = async (q: string, chatId?: null) =>
    wordsOf(await html(`/board?q=${q}`, chatId), "named").match(/P\d/g) ?? [];
  for (const q of ["发布会", "经销商", "秋季+新品", "p1"]) expect(await plans(q), q).toEqual(["P1"]);
  expect([await plans("发布会", null), await plans("秋季+旧品")]).toEqual([["P2", "P1"], []]);
});

test("filters by role, plan and chat; a bad address finds nothing", async () => {
  const { add, board, claim, found, plan, visit } = await setUp();
  completeRun(board, AGENT, claim(add("初稿")).id, workOf(1, "好了"));
  plan("官网", CHAT);
  add("别处", {}, OTHER);
  expect(await found({ role: "writer" })).toEqual([1]);
  expect(await found({ role: "reviewer" })).toEqual([1]);
  expect(await found({ plan: "P1" })).toEqual([2]);
  expect(await found({ plan: "P1", role: "writer" })).toEqual([]);
  expect(await found({}, null)).toEqual([1, 2, 3]);
  expect(await found({ chat: OTHER }, null)).toEqual([3]);
  for (const query of ["status=nope", "status=done&before=x", "plan=P9", "chat=oc_none"])
    expect((await visit(`/board?${query}`, null)).status, query).toBe(404);
});

test("a chat's link sees nothing of another chat, whatever it asks for", async () => {
  const { add, html, plan, visit } = await setUp();
  plan("机密收购", OTHER);
  add("我们的");
  for (const query of ["", "q=收购", "q=T1", "q=P1", "role=coder", "status=ready"]) {
    const main = async (chatId) => (await html(`/board?${query}`, chatId)).split("<main")[1];
    expect(await main(CHAT), query).not.toMatch(/机密|elsewhere.*<\/option>|<select[^>]* name="chat"/);
    expect(await main(null), query).toContain("机密");
  }
  expect((await visit("/board?plan=P1")).status).toBe(404);
  for (const path of ["/board", "/board/overview", "/board/events", "/board/task/T1"])
    expect((await visit(`${path}?chat=${OTHER}`)).status, path).toBe(401);
});

test("pages neither skip nor repeat as tasks arrive, and a search says where it stopped", async () => {
  const { add, board, html } = await setUp();
  const total = MOST_SEARCHED + 2;
  board.store.transaction(() => {
    for (let id = 1; id <= total; id++) add(id <= 40 || id > total - 3 ? "针" : "草");
  });
  const seen: number[] = [];
  const notes: boolean[] = [];
  let path: string | undefined = "/board?status=ready&q=针";
  while (path) {
    const page = await html(path);
    seen.push(...cardsIn(page));
    notes.push(page.includes(`looked through ${MOST_SEARCHED} tasks`));
    add("针");
    path = /id="more-ready" href="([^"]+)"/.exec(page)?.[1]?.replaceAll("&amp;", "&");
  }
  expect(seen).toEqual([...Array.from({ length: 40 }, (_, at) => at + 1), total - 2, total - 1, total, total + 1]);
  expect(notes).toEqual([false, false]);

  board.store.run("UPDATE tasks SET title = '古' WHERE id IN (?, ?)", MOST_SEARCHED, MOST_SEARCHED + 1);
  const first = await html("/board?q=古");
  expect(cardsIn(first)).toEqual([MOST_SEARCHED]);
  expect(wordsOf(first, "column-ready")).toMatch(`looked through ${MOST_SEARCHED} tasks`);
  const onward = /id="more-ready" href="([^"]+)"/.exec(first)?.[1]?.replaceAll("&amp;", "&") as string;
  expect(cardsIn(await html(onward))).toEqual([MOST_SEARCHED + 1]);
});

test("no page shows a secret that someone has typed into a title", async () => {
  const secret = "sk-pasted-by-mistake";
  const site = await openSite(tempFolder(), { LARKCREW_METRICS_TOKEN: secret });
  onTestFinished(() => site.board.store.close());
  // The second is cut short in a list, in the middle of the secret.
  for (const goal of [secret, `${"长".repeat(15)}${secret}`])
    createPlan(
      site.board,
      REQUESTER,
      { goal, steps: [{ key: "a", title: goal, assignee: "coder", parents: [] }] },
      { chatId: CHAT },
    );
  createSchedule(site.board, REQUESTER, {
    chatId: CHAT,
    recurrence: {},
    phrase: "每天",
    message: { text: `/code ${secret}`, mentions: [] },
    nextAt: null,
  });
  for (const path of ["", "?q=P1", "?q=T1", "?plan=P2", "/overview", "/task/T1", "/plan/P1"]) {
    const html = await site.html(`/board${path}`);
    expect([html.includes("[redacted]"), html.includes(secret.slice(0, 9))], path).toEqual([true, false]);
  }
});

test("an address with a slash at its end finds its page", async () => {
  const { add, visit } = await setUp();
  add("周报");
  for (const path of ["/board/", "/board/overview/", "/board/task/T1/"])
    expect((await visit(`${path}?lang=en`)).headers.get("location")).toBe(`${path.slice(0, -1)}?lang=en`);
});

test("no style sheet needs what the web views of older phones lack", async () => {
  const { html } = await openSite(tempFolder());
  const sheets = [...(await html("/board")).matchAll(/href="([^"]+\.css)"/g)];
  const css = (await Promise.all(sheets.map(([, path]) => html(path as string)))).join("\n");
  expect(css).toContain("prefers-color-scheme: dark");
  expect(css).not.toMatch(/light-dark\(|^\s*&|\(width </m);
});
