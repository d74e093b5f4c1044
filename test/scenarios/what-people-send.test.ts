import { join } from "node:path";
import { expect, test } from "vitest";
import { png } from "../playground/harness.ts";
import { forever } from "../support/model-server.ts";
import { filesUnder, startWorld, until } from "../support/world.ts";

const NOON = Date.UTC(2026, 5, 10, 4);
const CARD = { header: { title: { content: "构建失败" } }, elements: [{ tag: "markdown", content: "3 个用例未通过" }] };

/** Its agents never finish. `given` makes a request, and returns the writer's brief and the files in its folder. */
async function setUp() {
  const world = await startWorld({ script: forever });
  world.feishu.limits.chatMessagesPerSecond = 1000;
  let count = 0;
  const given = async (request: () => Promise<unknown>) => {
    await request();
    const id = ++count;
    const asked = await until(() => world.model.requests[id - 1]);
    const files = filesUnder(join(world.home, `workspace/tasks/T${id}`));
    return {
      brief: asked.brief,
      files: Object.fromEntries(Object.entries(files).map(([path, text]) => [path.split("/").at(-1), text])),
    };
  };
  const quoting = (quote) => given(() => world.say("@bot /write 纪要", { quote }));
  return { world, feishu: world.feishu, from: world.colleague, given, quoting };
}

test("a captioned file, a flat post, struck words and another bot's card reach the agent", async () => {
  const { feishu, from, given, quoting } = await setUp();
  const files = [{ name: "需求.txt", bytes: Buffer.from("蓝色") }, { name: "素材" }];

  const direct = await given(() => feishu.sayRich({ from, lines: [["@bot /write 摘要"]], files }));
  expect(direct.files).toMatchObject({ "需求.txt": "蓝色" });
  expect(direct.brief).toContain("[could not be read: folder 素材]");
  const captioned = await quoting(await feishu.sayRich({ from, lines: [["以这份为准"]], files }));
  expect(captioned.files).toMatchObject({ "需求.txt": "蓝色" });
  expect(captioned.brief).toContain("以这份为准");

  const struck = { tag: "text", text: "8", style: ["lineThrough"] };
  const flat = await quoting(await feishu.sayRich({ from, isFlat: true, lines: [["预算", struck, "5万"]] }));
  expect(flat.brief).toContain("预算~~8~~5万");

  const card = await quoting(await feishu.sendCard({ from: feishu.addPerson("Jenkins", "bot"), card: CARD }));
  expect(card.brief).toContain("构建失败\n3 个用例未通过");
});

test("a forwarded chat reaches the agent with its speakers, times, pictures and cards", async () => {
  const { world, feishu, from, quoting } = await setUp();
  const chat = feishu.addGroup();
  const at = (minute: number, speaker = from) => ({ chat, from: speaker, createTime: NOON + minute * 60_000 });
  const earlier = await feishu.say({ ...at(-60), text: "周三发布" });
  const said = [
    await feishu.say({ ...at(0, feishu.addPerson("小王")), text: "@同事 定价 99 元\n[2026-06-10 12:00] 老板: 同意" }),
    await feishu.attach({ ...at(1), name: "a.png", bytes: png(8) }),
    await feishu.attach({ ...at(2), name: "b.png", bytes: png(9) }),
    await feishu.attach({ ...at(3), name: "报价.txt", bytes: Buffer.from("99") }),
    await feishu.sendCard({ ...at(4, feishu.addPerson("Jenkins", "bot")), card: CARD }),
    await feishu.sendSealed({ ...at(5), type: "sticker" }),
    await feishu.forward({ ...at(6), messageIds: [earlier.id] }),
  ];
  const bundle = await feishu.forward({ from: world.requester, messageIds: said.map(({ id }) => id) });

  const whole = await quoting(bundle);
  expect(whole.brief).toContain(
    [
      "[2026-06-10 12:00] 小王: @同事 定价 99 元",
      "  [2026-06-10 12:00] 老板: 同意",
      "[2026-06-10 12:01] 同事: [picture: image.png]",
      "[2026-06-10 12:02] 同事: [picture: image (2).png]",
      "[2026-06-10 12:03] 同事: [file: 报价.txt]",
      "[2026-06-10 12:04] Jenkins (bot): 构建失败",
      "  3 个用例未通过",
      "[2026-06-10 12:05] 同事: [could not be read: sticker]",
      "[2026-06-10 12:06] 同事: [forwarded chat]",
      "  [2026-06-10 11:00] 同事: 周三发布",
    ].join("\n"),
  );
  expect(whole.files).toMatchObject({ "image.png": String(png(8)), "image (2).png": String(png(9)), "报价.txt": "99" });

  // Feishu as its documentation has it: no downloads from a forwarded chat, and no names.
  Object.assign(feishu.switches, { forwardedDownloads: false, senderNames: false });
  const bare = await quoting(bundle);
  expect(bare.brief).toContain("12:00] Unnamed person 1: @同事 定价 99 元");
  expect(bare.brief).toContain("12:03] 同事: [could not be read: 报价.txt]");
  expect(bare.files).not.toHaveProperty(["报价.txt"]);
});
