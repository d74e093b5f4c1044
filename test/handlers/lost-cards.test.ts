import { expect, test } from "vitest";
import type { ChatMessage } from "../../src/playground/index.ts";
import { startWorld, until } from "../support/world.ts";

/** The chat shows the cards of T1 and T2, and the database knows only the first. */
async function restored() {
  const world = await startWorld({ built: true });
  await world.write();
  await world.settled();
  const backup = (await world.cli("backup")).stdout.trim();
  const lost = await world.write("后来的");
  await world.bot().stop();
  expect((await world.cli("restore", backup)).code).toBe(0);
  await world.start();

  async function isRefused(words: string, saying: Parameters<typeof world.say>[1]) {
    const before = world.fromBot().length;
    await world.say(words, saying);
    const [refusal, card] = await until(() => {
      const since = world.fromBot().slice(before);
      return since.length >= 2 && since;
    });
    expect(refusal?.text).toContain("所以没有通过");
    expect(card?.text).toContain("第 1 版 · 待审核");
    expect(world.deliveries()).toEqual([]);
    return card as ChatMessage;
  }
  return { world, lost, isRefused };
}

test("an approval of a card from after the backup approves nothing, and gets the open version's card", async () => {
  const { world, lost, isRefused } = await restored();
  await isRefused("@bot 通过 T1", { quote: lost });
  await isRefused("@bot 通过", { quote: lost });
  await isRefused("通过", { quote: lost });
  world.feishu.scopes.delete("im:message:readonly");
  await world.click(await isRefused("@bot /approve T1", { quote: lost }), "通过");
  await world.message("交付 · 第 1 版");
  await until(() => world.fromBot().every(({ id, text }) => id === lost.id || !text.includes("第 1 版 · 待审核")));
});

test("in a thread on such a card, the approval counts once the open version has been shown there", async () => {
  const { world, lost, isRefused } = await restored();
  await isRefused("@bot 通过 T1", { inThread: lost.id });
  await world.say("@bot 通过 T1", { inThread: lost.id });
  await world.message("交付 · 第 1 版");
});

test("a colleague's message is not taken for such a card", async () => {
  const world = await startWorld();
  await world.write();
  const quote = await world.say("我看没问题", { from: world.colleague });
  expect(await world.ask("通过", { quote })).toBe("");
  expect(await world.ask("@bot 通过", { quote })).toContain("不在审核卡片下面");
  await world.say("@bot 通过 T1", { quote });
  await world.message("已交付");
});
