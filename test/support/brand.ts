import { partsOf, solid } from "../documents/make/support.ts";
import { call, type Script } from "./model-server.ts";
import type { World } from "./world.ts";

export const LOGO = await solid(120, 40).png().toBuffer();

/** Makes a Word file, and says nothing of any brand. */
export const brandedCrew: Script = ({ step, isReview }) => {
  if (isReview) return call("kanban_approve", { comment: "可以" });
  return step === 0
    ? call("make_docx", { path: "介绍.docx", markdown: "# 介绍\n\n## 产品\n\n正文" })
    : call("kanban_complete", { summary: "好了" });
};

export async function deliveredParts(world: World) {
  await world.say("通过", { quote: await world.review() });
  await world.message("已交付");
  await world.settled();
  const file = world.feishu.messages().findLast(({ file }) => file?.name === "介绍.docx")?.file;
  return partsOf(Buffer.from(file?.bytes ?? []));
}
