import { expect, test } from "vitest";
import { untraced, valuesIn } from "../../../src/documents/data/figures.ts";

const known = { computed: [6083996, -0.57123, 28.4, 1520.5], stated: valuesIn("目标 500万，折扣 15%") };

test.for<[string, string[]]>([
  ["总额 6,083,996 元，约 608.4 万、608万、0.06亿，600 多万，6.1M，6,080,000", []],
  ["下降 57.1%、57％、28.4%，均价 ¥1,520.50 或 1521", []],
  ["目标 5,000,000，折扣 0.15", []],
  ["2026年9月至11月，2026-09-01 14:30，第 25 行，T14，SO2600001，前 3 名 ![](图25.png)\n## 2.1 概览\n15. 项", []],
  ["总额 609 万，下降 58%，6,083,997 元，又是 58%", ["609 万", "58%", "6,083,997"]],
  ["涨了 5%，共 37 单，2000 元，1.5 倍，700万", ["5%", "37", "2000", "1.5", "700万"]],
])("%s", ([text, strays]) => {
  expect(untraced(text, known).map(({ figure }) => figure)).toEqual(strays);
});
