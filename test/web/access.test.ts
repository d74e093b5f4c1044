import { expect, test } from "vitest";
import { failOnce } from "../support/faults.ts";
import { forever } from "../support/model-server.ts";
import { startWorld, until } from "../support/world.ts";
import { adminLink, enter, linkOfChat } from "./visit.ts";

const PUBLIC = "https://crew.example.com";
const linkIn = (message) => /https:\/\/crew[^")]+/.exec(JSON.stringify(message.content))?.[0];
const status = async (url: string) => (await fetch(url, { redirect: "manual" })).status;

test("cards carry a link only with a public URL, and never to a reviewer outside the chat", async () => {
  const plain = await startWorld();
  expect(JSON.stringify((await plain.write()).content)).not.toContain("token=");

  const world = await startWorld({ config: { web: { public_url: `${PUBLIC}/` } } });
  const boss = world.feishu.addPerson("老板");
  world.feishu.leave(world.feishu.group, boss);
  const card = await world.write("产品介绍 请 @老板 审核");
  expect(linkIn(await world.review("T1", 1, world.feishu.directChat(boss)))).toBeUndefined();
  await world.ask("@bot /board");
  const landings = [card, await world.message("看板")].map(async (message) => {
    expect(linkIn(message)).toMatch(`${PUBLIC}/board?token=`);
    const { headers } = await fetch(linkIn(message)?.replace(PUBLIC, world.bot().url) as string, {
      redirect: "manual",
    });
    expect(headers.get("set-cookie")).toMatch(/Path=\/board; HttpOnly; SameSite=Lax/);
    return headers.get("location");
  });
  expect(await Promise.all(landings)).toEqual(["/board/task/T1", `/board?chat=${world.feishu.group.id}`]);
});

test("no token, a changed one, an expired one and a reset one all get 401", async () => {
  const world = await startWorld();
  const other = world.feishu.addGroup();
  const link = linkOfChat(world);
  const base = `${world.bot().url}/board`;
  const forged = [
    link.replace(/token=c[\w-]+/, "token=all"),
    link.replace(world.feishu.group.id, other.id),
    link.replace(/\.(\d{10})\./, ".9$1."),
    link.slice(0, -1),
    `${base}?token=`,
  ];
  for (const url of [base, `${base}/events`, `${base}/task/T1`, `${base}/overview`, ...forged])
    expect(await status(url), url).toBe(401);
  const visit = await enter(link);
  expect((await visit("/board")).status).toBe(200);
  world.clock.skew = 7.1 * 86_400_000;
  expect([(await visit("/board")).status, await status(link)]).toEqual([401, 401]);
  world.clock.skew = 0;
  await world.cli("web", "--reset");
  expect((await visit("/board")).status).toBe(401);
});

test("a chat's event stream tells of that chat only, and ends with the server", async () => {
  const world = await startWorld({ script: forever });
  const other = world.feishu.addGroup();
  const listen = async (link: string) => {
    const heard = { text: "", ended: Promise.resolve() };
    const { body } = await (await enter(link))("/board/events");
    heard.ended = (async () => {
      for await (const chunk of body as never as AsyncIterable<Buffer>) heard.text += Buffer.from(chunk);
    })();
    return heard;
  };
  const [ours, theirs] = [await listen(linkOfChat(world)), await listen(linkOfChat(world, other.id))];
  await world.ask("@bot /write 机密");
  await until(() => ours.text.includes("event: change"));
  await world.bot().stop();
  await Promise.all([ours.ended, theirs.ended]);
  expect([theirs.text.includes("change"), ours.text.includes("机密")]).toEqual([false, false]);
});

test("only an admin's own page can act, and none can give a verdict", async () => {
  const world = await startWorld();
  const card = await world.write();
  const [admin, reader] = [await enter(await adminLink(world)), await enter(linkOfChat(world))];
  const key = /name="key" value="([^"]+)"/.exec(await (await admin("/board/task/T1")).text())?.[1] as string;
  const post = (visit, action: string, fields: object, headers = {}) =>
    visit(`/board/act/${action}`, {
      method: "POST",
      headers,
      body: new URLSearchParams({ key, target: "T1", ...fields }),
    });
  const refused = [
    await post(reader, "cancel", {}),
    await post(admin, "cancel", { key: "" }),
    await post(admin, "cancel", {}, { "sec-fetch-site": "cross-site" }),
    await post(admin, "approve", {}),
    await admin("/board/act/cancel?target=T1"),
  ];
  expect([refused.map((answer) => answer.status), world.status()]).toEqual([[403, 403, 403, 404, 404], "review"]);

  const commented = await post(admin, "comment", { text: "--json 看过", back: "//elsewhere.example" });
  expect([commented.headers.get("location"), world.comments().at(-1)]).toEqual(["/board", "note: --json 看过"]);
  expect(await (await post(admin, "retry", { text: "别丢了这句" })).text()).toContain("别丢了这句");
  failOnce(world, (name) => name === "uploadFile", { code: 234001 });
  await world.click(card, "通过");
  const failed = await until(() => world.store.value("SELECT id FROM outbox WHERE state = 'failed'"));
  await post(admin, "resend", { target: String(failed) });
  await world.message("已交付");
  await world.write("第二件");
  await post(admin, "cancel", { target: "T2" });
  expect(world.status(2)).toBe("cancelled");
});

test("pages name the group and a requester whom nobody mentioned, for one call each", async () => {
  const world = await startWorld();
  await world.write("产品介绍");
  const calls: string[] = [];
  world.feishu.intercept(({ name }) => void calls.push(name));
  const visit = await enter(await adminLink(world));
  for (const _ of [1, 2]) {
    const page = await (await visit("/board")).text();
    expect(page).toContain(world.requester.name);
    expect(page).toContain(`>${world.feishu.group.name}<`);
  }
  expect(calls.filter((name) => /chat|member/i.test(name))).toHaveLength(2);
});

test("pages do without names where the app may not read them", async () => {
  const world = await startWorld();
  for (const scope of world.feishu.scopes) if (scope.startsWith("im:chat")) world.feishu.scopes.delete(scope);
  await world.write("产品介绍");
  const page = await (await (await enter(await adminLink(world)))("/board")).text();
  expect(page).toMatch(/群聊 ….*一位同事/s);
});
