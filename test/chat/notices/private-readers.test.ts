import { expect, onTestFinished, test } from "vitest";
import { getChat } from "../../../src/board/chats.ts";
import { getRound } from "../../../src/board/review/rounds.ts";
import { card } from "../../../src/chat/cards/elements.ts";
import { ChatText } from "../../../src/chat/chat-text.ts";
import { postReviewMaterial, readingCopyElements } from "../../../src/chat/notices/review-material.ts";
import { enqueue, privately } from "../../../src/chat/outbound/outbox.ts";
import type { Person } from "../../../src/playground/index.ts";
import { locate, openRuntime } from "../../../src/runtime.ts";
import { APP_ID, startWorld } from "../../support/world.ts";

async function worldWithRound() {
  const world = await startWorld();
  const { feishu } = world;
  await world.write();
  const runtime = await openRuntime(locate(world.env, world.home), world.clock.now);
  const { board } = runtime;
  onTestFinished(() => board.store.close());
  const voice = new ChatText({ ...runtime, bot: { appId: APP_ID, ...feishu.bot } }, getChat(board, feishu.group.id));
  const round = getRound(board, 1);
  /** Shows the round as if its file had not fitted the card, and gives all that the person has been sent. */
  async function show(person: Person, unshown = round.files) {
    board.store.transaction(() => {
      const address = { chatId: privately(board, APP_ID, person.openId), unlessIn: feishu.group.id, roundId: round.id };
      postReviewMaterial(voice, round, address, unshown);
      const shown = card({ title: "卡片", colour: "blue" }, readingCopyElements(voice, round, unshown));
      enqueue(board, { ...address, purpose: "answer" }, { type: "card", card: shown });
    });
    await world.answered();
    return world.fromBot(feishu.directChat(person)).map(({ file, buttons }) => file?.name ?? buttons);
  }
  return { world, feishu, show };
}

test("only those outside the group get a round privately, with the copy or, if it cannot be shared, a DOCX", async () => {
  const { world, feishu, show } = await worldWithRound();
  const [boss, client] = [feishu.addPerson("老板"), feishu.addPerson("客户", "outsider")];
  for (const person of [boss, client]) feishu.leave(feishu.group, person);
  feishu.limits.itemsPerPage = 1;
  const before = feishu.calls.length;
  expect(await show(world.colleague)).toEqual([]);
  expect(await show(boss)).toEqual([["查看全文"]]);
  expect(await show(client)).toEqual(["产品介绍.v1.docx", []]);
  expect(feishu.copies().map(({ collaborators }) => collaborators)).toEqual([[boss.openId]]);
  expect(feishu.calls.slice(before).filter(({ name }) => name === "listMembers")).toHaveLength(3);
  feishu.leave(feishu.group, world.colleague);
  world.clock.skew += 61_000;
  expect(await show(world.colleague)).toEqual([["查看全文"]]);
});

test("when the members cannot be known it is sent, and admins get one hint", async () => {
  const { world, feishu, show } = await worldWithRound();
  const admin = feishu.addPerson("管理员");
  world.store.run("INSERT INTO admins VALUES (?, ?, 0)", admin.openId, APP_ID);
  feishu.scopes.delete("im:chat.members:read");
  for (const person of feishu.people) expect(await show(person, [])).toHaveLength(1);
  expect(world.fromBot(feishu.directChat(admin)).map(({ text }) => text)).toEqual([
    expect.stringContaining("im:chat.members:read"),
  ]);
});
