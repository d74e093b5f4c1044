import { plainText } from "../../../base/markdown/spans.ts";
import type { EditablePackage } from "../../office/package.ts";
import { type Brand, fontsOf, NO_BRAND } from "../brand.ts";
import type { LoadFile, Made } from "../made.ts";
import { readSpans } from "../markdown.ts";
import { loadPicture, logoPicture } from "../pictures.ts";
import { causeOf, cleanText, quoteStart } from "../text.ts";
import type { Deck, Slide } from "./deck.ts";
import type { Frames } from "./design/frame.ts";
import { houseTemplate } from "./design/house.ts";
import { framesOf, sizeOf } from "./design/layouts.ts";
import { hasBlankLayouts, openTemplate, removeSlides } from "./design/template.ts";
import { themeOf } from "./design/themes.ts";
import { isLogo, layOut } from "./layout/layout.ts";
import { type Content, type Item, Labeller, type Visual } from "./layout/page.ts";
import { checkChart } from "./write/chart.ts";
import { type Written, writeDeck } from "./write/presentation.ts";

const MAX_PAGES = 200;

export async function makeSlides(deck: Deck, load: LoadFile, brand: Brand = NO_BRAND): Promise<Made> {
  const warnings: string[] = [];
  const inSlide = async <T>(index: number, work: (found: string[]) => Promise<T> | T): Promise<T> => {
    const name = `Slide ${index + 1} (${quoteStart(cleanText(deck.slides[index]?.title ?? ""))})`;
    const found: string[] = [];
    try {
      return await work(found);
    } catch (error) {
      throw new Error(`${name}: ${causeOf(error)}.`, { cause: error });
    } finally {
      warnings.push(...found.map((warning) => `${name}: ${warning}`));
    }
  };
  const slides: Content[] = [];
  for (const [index, slide] of deck.slides.entries())
    slides.push(await inSlide(index, (found) => contentOf(slide, load, found)));
  const [opening] = slides;
  if (!opening) throw new Error("The deck has no slides.");

  const { office, frames } = await designFor(deck, opening, brand, warnings);
  const written: Written[] = [];
  for (const [index, slide] of slides.entries()) {
    await inSlide(index, (found) => {
      const labels = new Labeller();
      const pages = layOut(
        slide,
        index === 0 ? "first" : index === slides.length - 1 ? "last" : "middle",
        frames,
        labels,
      );
      const [from, to] = [written.length + 1, written.length + pages.length];
      if (to > MAX_PAGES) throw new Error(`The deck passes ${MAX_PAGES} slides here. Shorten it.`);
      const notes = cleanText([slide.notes, ...labels.clipped].filter(Boolean).join("\n\n"));
      written.push(...pages.map((page, at) => (at === 0 ? { ...page, notes } : page)));
      found.push(...labels.warnings());
      if (to > from)
        found.push(
          `It did not fit on one slide and became slides ${from} to ${to}. Shorten it, or split it where it makes sense.`,
        );
    });
  }
  const bytes = writeDeck(office, written, {
    title: plainText(readSpans(opening.title)),
    unit: sizeOf(office).unit,
  });
  return { bytes, warnings: [...new Set(warnings)] };
}

/** The chat's template without its slides, else our own in the chat's colours. */
async function designFor(
  { theme }: Deck,
  opening: Content,
  brand: Brand,
  warnings: string[],
): Promise<{ office: EditablePackage; frames: Frames }> {
  if (brand.pptx) {
    try {
      const office = openTemplate(brand.pptx, brand);
      const frames = framesOf(office, sizeOf(office));
      if (
        hasBlankLayouts(
          office,
          Object.values(frames).map(({ path }) => path),
        )
      )
        warnings.push(
          "The template's layouts are blank, and what is drawn on its slides is not copied. Say so in your summary.",
        );
      removeSlides(office);
      if (brand.logo && !office.paths.some((path) => path.includes("/media/")))
        frames.cover.logo = await logoPicture(brand.logo);
      if (theme) warnings.push("The deck is built on the chat's template, so `theme` has no effect.");
      return { office, frames };
    } catch (error) {
      warnings.push(`The chat's template was not used: ${causeOf(error)}. Say so in your summary.`);
    }
  }
  // A logo given as the cover's picture is the whole deck's.
  const given = opening.visuals
    .filter((visual) => visual.kind === "picture")
    .find((image) => isLogo(opening.image, image));
  const logo = brand.logo ?? given?.picture.bytes;
  const office = houseTemplate(themeOf(theme, brand.colours), fontsOf(brand), logo && (await logoPicture(logo)));
  return { office, frames: framesOf(office, sizeOf(office)) };
}

async function contentOf(slide: Slide, load: LoadFile, warnings: string[]): Promise<Content> {
  const { image, chart, title } = slide;
  const visuals: Visual[] = [];
  if (chart && (chart.labels.length > 0 || chart.series.length > 0)) {
    checkChart(chart);
    visuals.push({ kind: "chart", chart });
  }
  if (image?.trim()) {
    const picture = await loadPicture(image, load, warnings);
    visuals.push({ kind: "picture", picture, description: plainText(readSpans(title)) || "Picture" });
  }
  const columns: Item[] = [];
  for (const item of slide.columns ?? []) {
    const photo = item.image?.trim();
    if (photo && slide.layout !== "team") warnings.push("Only the team layout shows the pictures of `columns`.");
    columns.push({
      ...item,
      photo: photo && slide.layout === "team" ? await loadPicture(photo, load, warnings) : undefined,
    });
  }
  return { ...slide, columns, visuals };
}
