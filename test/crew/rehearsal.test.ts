import { expect, test } from "vitest";
import { sampleFiles } from "../../src/crew/rehearsal-files.ts";
import { readDocument } from "../../src/documents/read/index.ts";
import { call } from "../support/model-server.ts";
import { needsChineseFont } from "../support/needs.ts";
import { startWorld } from "../support/world.ts";

const piece = (title: string) => ({ title, draft: "# Draft", notes: ["Add <price> & date"] });

test.for([
  ["zh-CN", "虚构"],
  ["en", "made up"],
])(
  "the real tools make each of the rehearsal's samples in %s, and each says what it is",
  async ([language, label], context) => {
    await needsChineseFont(context);
    const requests = [
      ["write", "writer", "intro", "docx"],
      ["design", "designer", "deck", "pptx"],
      ["analyze", "analyst", "sales", "xlsx"],
      ["design", "designer", "cover <&>", "png"],
    ];
    const world = await startWorld({
      script({ isReview, task, step, tools }) {
        if (isReview) return call("kanban_approve", { comment: "Fine" });
        const [, role, title] = requests[Number(task.slice(1)) - 1];
        const move = sampleFiles(role, tools, piece(title), language)[step];
        return move ? call(move.name, move.input) : call("kanban_complete", { summary: "Done" });
      },
    });
    for (const [command, , title] of requests) await world.ask(`@bot /${command} ${title}`);
    for (const [at, [, , , extension]] of requests.entries()) {
      await world.say("通过", { quote: await world.review(`T${at + 1}`) });
      const isIt = ({ file }) => file?.name.endsWith(extension) && !file.name.includes(".v1.");
      await expect.poll(() => world.fromBot().some(isIt), { timeout: 20_000 }).toBe(true);
      if (extension === "png") continue;
      const { name, bytes } = world.fromBot().find(isIt).file;
      const text = await readDocument(name, bytes);
      expect(text).toContain(label);
      expect(text).toMatch(/price.*date/);
    }
  },
);

test("a role that lacks its maker writes Markdown", () => {
  expect(sampleFiles("analyst", ["write_file"], piece("sales"), "en")).toMatchObject([{ input: { path: "sales.md" } }]);
});
