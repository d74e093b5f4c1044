import { plainText } from "../../../base/markdown/spans.ts";
import type { LoadFile, Made } from "../made.ts";
import { readSpans } from "../markdown.ts";
import { loadPicture } from "../pictures.ts";
import { causeOf, cleanText, hasChinese, quoteStart } from "../text.ts";
import { checkChart } from "./chart.ts";
import type { Deck, Slide } from "./deck.ts";
import { Painter } from "./draw.ts";
import { layOut } from "./layout.ts";
import { Labeller, type Visual } from "./page.ts";
import { newPresentation, writePresentation } from "./pptx.ts";
import { THEMES } from "./themes.ts";

const MAX_PAGES = 200;

export async function makeSlides(deck: Deck, load: LoadFile): Promise<Made> {
  const [opening] = deck.slides;
  if (!opening) throw new Error("The deck has no slides.");
  const theme = THEMES[deck.theme ?? "blue"];
  const presentation = newPresentation(plainText(readSpans(opening.title)));
  const painter = new Painter(presentation, theme, hasChinese(JSON.stringify(deck)) ? "zh-CN" : "en-US");
  const warnings: string[] = [];
  let painted = 0;

  for (const [index, slide] of deck.slides.entries()) {
    const name = `Slide ${index + 1} (${quoteStart(cleanText(slide.title))})`;
    const found: string[] = [];
    try {
      const labels = new Labeller();
      const pages = layOut(slide, await visualsOf(slide, load, found), index === 0, labels);
      if (painted + pages.length > MAX_PAGES) throw new Error(`The deck passes ${MAX_PAGES} slides here. Shorten it.`);
      const notes = cleanText([slide.notes, ...labels.clipped].filter(Boolean).join("\n\n"));
      const [first] = pages.map((page) => painter.paint(page));
      if (notes) first?.addNotes(notes);
      found.push(...labels.warnings());
      if (pages.length > 1) {
        const range = `${painted + 1} to ${painted + pages.length}`;
        found.push(
          `It did not fit on one slide and became slides ${range}. Shorten it, or split it where it makes sense.`,
        );
      }
      painted += pages.length;
    } catch (error) {
      throw new Error(`${name}: ${causeOf(error)}.`, { cause: error });
    }
    warnings.push(...found.map((warning) => `${name}: ${warning}`));
  }
  return { bytes: await writePresentation(presentation, theme), warnings: [...new Set(warnings)] };
}

async function visualsOf({ image, chart, title }: Slide, load: LoadFile, warnings: string[]): Promise<Visual[]> {
  const visuals: Visual[] = [];
  if (chart && (chart.labels.length > 0 || chart.series.length > 0)) {
    checkChart(chart);
    visuals.push({ kind: "chart", chart });
  }
  if (image?.trim()) {
    const picture = await loadPicture(image, load, warnings);
    visuals.push({ kind: "picture", picture, description: plainText(readSpans(title)) || "Picture" });
  }
  return visuals;
}
