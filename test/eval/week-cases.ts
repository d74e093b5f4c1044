import { strFromU8, unzipSync } from "fflate";
import { formatDate } from "../../src/base/time.ts";
import type { Outcome, Team } from "./week.ts";
import { BRAND_COLOUR, CLAUSES, contract, DISCUSSION, logo, NOTICE, PITCH, salesSheet } from "./week-material.ts";

// A team's week, asked for in its own words. The requests are model-written.

export interface Job {
  play(team: Team): Promise<unknown>;
  checks: Record<string, (outcome: Outcome) => boolean>;
}

const ofType = ({ delivered }: Outcome, extension: string) => delivered.filter(({ name }) => name.endsWith(extension));
const partsOf = (bytes: Buffer) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, part]) => [name, strFromU8(part)]));
const says =
  (...patterns: RegExp[]) =>
  ({ delivered }: Outcome) =>
    delivered.some(({ text }) => patterns.every((pattern) => pattern.test(text)));
const han = (text: string) => text.match(/\p{Script=Han}/gu)?.length ?? 0;
const weekdayOf = (time: number) => new Date(formatDate(time, "Asia/Shanghai")).getUTCDay();

export const WEEK = {
  sales: {
    async play(team) {
      await team.attach("上半年销售.csv", salesSheet());
      await team.ask("看看刚才那张表，二季度比一季度哪些产品跌了？给我一份能发给老板的报告，带上 Excel");
    },
    checks: {
      "names both falls and their sizes": says(/桂花酥/, /40(\.0+)?\s*%/, /山楂条/, /10(\.0+)?\s*%/),
      "delivers a workbook and a Word report": (outcome) =>
        [".xlsx", ".docx"].every((extension) => ofType(outcome, extension).length > 0),
    },
  },
  minutes: {
    async play(team) {
      for (const [speaker, text] of DISCUSSION) await team.talk(speaker, text);
      await team.ask("把刚才聊的整理成纪要，待办也建一下");
    },
    checks: {
      "records the decision": says(/188/, /2,?000/),
      "makes two to-dos with their owners and days": ({ todos }) =>
        String(todos.map(({ owner, dueAt }) => `${owner} ${weekdayOf(dueAt)}`).sort()) === "设计 5,采购 3",
    },
  },
  contract: {
    async play(team) {
      await team.attach("采购合同.docx", contract());
      await team.ask("把这份合同的付款期限改成 45 天，别的都不要动");
    },
    checks: {
      "changes that clause and no other": (outcome) =>
        ofType(outcome, ".docx").some(({ bytes }) => {
          const text = partsOf(bytes)["word/document.xml"].replace(/<w:delText.*?<\/w:delText>|<.*?>/g, "");
          return text.trim() === `采购合同${CLAUSES.join("").replace("验收后 30", "验收后 45")}`;
        }),
      "keeps the header and the red clause": (outcome) =>
        ofType(outcome, ".docx")
          .map(({ bytes }) => partsOf(bytes))
          .some(
            (parts) =>
              parts["word/header1.xml"] === partsOf(contract())["word/header1.xml"] &&
              parts["word/document.xml"].includes("C00000"),
          ),
    },
  },
  deck: {
    async play(team) {
      const quote = await team.attach("logo.png", await logo());
      await team.ask(`这是我们的 logo，品牌色是 #${BRAND_COLOUR}，以后都用它`, quote);
      await team.attach("招募说明.md", Buffer.from(PITCH));
      await team.ask("照这份说明做一套给经销商看的 PPT，六页左右");
    },
    checks: {
      "keeps the facts": says(/46\s*%/, /五五折/, /实地考察/),
      "wears the colour and the logo": (outcome) =>
        ofType(outcome, ".pptx")
          .map(({ bytes }) => Object.entries(partsOf(bytes)))
          .some(
            (parts) =>
              parts.some(([, xml]) => xml.includes(BRAND_COLOUR)) && parts.some(([name]) => name.includes("/media/")),
          ),
    },
  },
  article: {
    async play(team) {
      await team.ask("写一篇公众号文章，介绍新出的低糖绿豆糕：糖减了三成，一盒 39 元");
      await team.ask("刚才那篇再出一个英文版");
      await team.ask("英文版导成 PDF 给我");
    },
    checks: {
      "typesets the article": (outcome) => ofType(outcome, ".html").some(({ text }) => /39/.test(text)),
      "makes a PDF of it in English": (outcome) =>
        ofType(outcome, ".pdf").some(({ text }) => /39/.test(text) && /mung/i.test(text) && han(text) < 20),
    },
  },
  translation: {
    play: (team) => team.ask(`翻成英文：${NOTICE}`),
    checks: {
      "answers in one message, with no review": ({ messages, taps }) => messages.length === 1 && taps === 0,
      translates: ({ messages }) => messages.some((text) => /March 18|18(th)? March/.test(text)),
    },
  },
  digest: {
    async play(team) {
      await team.ask("每天早上九点看看群里有没有客户投诉，有就汇总一下，没有就别出声");
      await team.waitUntilDue();
    },
    checks: {
      "runs once, and says nothing then": ({ occurrences, messages }) => occurrences === 1 && messages.length === 1,
    },
  },
} satisfies Record<string, Job>;

export type JobName = keyof typeof WEEK;
