import { hasChinese } from "../text.ts";
import { hasTable, layOutBody } from "./body.ts";
import type { Slide } from "./deck.ts";
import { CONTENT_WIDTH, type Labeller, type Page, SLIDE, type Visual } from "./page.ts";
import { type Box, pointsOf } from "./text.ts";

const BODY_BOTTOM = 488;

/** One slide as written becomes one page, or several if it holds too much. */
export function layOut(slide: Slide, visuals: Visual[], first: boolean, labels: Labeller): Page[] {
  const points = pointsOf(slide.bullets);
  const rich = visuals.length > 0 || hasTable(slide) || Boolean(slide.columns?.length || slide.figures?.length);
  const bare = !rich && points.length === 0;
  const layout = slide.layout ?? (bare ? (first ? "cover" : "section") : "content");
  // A cover may carry a few lines, such as a presenter and a date. With more, it is a content slide after all.
  if (layout === "content" || rich || points.length > 3) return contentPages(slide, visuals, labels);

  const cover = layout === "cover";
  const lines = [slide.subtitle, ...(slide.bullets ?? [])].filter((line) => line?.trim()).join("\n");
  const band = (y: number, h: number): Box => ({ x: 88, y, w: SLIDE.width - 176, h });
  const title = labels.set(slide.title, band(110, 168), {
    sizes: [cover ? 44 : 36, 24],
    bold: true,
    ink: cover ? "onCover" : "title",
    valign: "bottom",
    placeholder: "title",
  });
  const ink = cover ? "onCover" : "muted";
  const subtitle = labels.set(lines, band(322, 130), { sizes: [20, 14], ink, placeholder: "body" });
  const source = labels.set(slide.source, band(470, 28), { sizes: [11, 9], ink });
  return [{ layout, parts: [...title, ...subtitle, ...source] }];
}

function contentPages(slide: Slide, visuals: Visual[], labels: Labeller): Page[] {
  const band = (y: number, h: number): Box => ({ x: SLIDE.margin, y, w: CONTENT_WIDTH, h });
  const subtitle = labels.set(slide.subtitle, band(94, 34), { sizes: [16, 12], ink: "muted" });
  const source = labels.set(
    slide.source,
    { ...band(498, 26), w: CONTENT_WIDTH - 60 },
    { sizes: [11, 9], ink: "muted", valign: "middle" },
  );
  const top = subtitle.length > 0 ? 142 : 118;
  const continued = hasChinese(slide.title) ? "（续）" : " (continued)";
  return layOutBody(slide, visuals, band(top, BODY_BOTTOM - top), labels).map((body, index) => {
    const title = labels.set(slide.title + (index > 0 ? continued : ""), band(32, 62), {
      sizes: [28, 18],
      bold: true,
      ink: "title",
      valign: "middle",
      placeholder: "title",
    });
    return { layout: "content", parts: [...title, ...subtitle, ...body, ...source] };
  });
}
