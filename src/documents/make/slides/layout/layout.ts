import { hasChinese } from "../../text.ts";
import type { Frame, Frames, Slot } from "../design/frame.ts";
import { hasTable, layOutBody } from "./body.ts";
import { contained, inset, strip } from "./boxes.ts";
import { DIAGRAMS } from "./diagrams.ts";
import {
  type Content,
  type Image,
  type Labeller,
  type LabelStyle,
  type Page,
  type Part,
  placed,
  shape,
} from "./page.ts";
import { type Box, LEADING, pointsOf } from "./text.ts";

const LARGEST_TITLE = 32;

/** One slide as written becomes one page, or several if it holds too much. */
export function layOut(slide: Content, place: "first" | "middle" | "last", frames: Frames, labels: Labeller): Page[] {
  const { visuals, columns, figures, takeaway } = slide;
  const lines = pointsOf(slide.bullets).length;
  const [image] = visuals.filter((visual) => visual.kind === "picture");
  const isRich =
    Boolean(slide.chart?.series.length || columns.length || figures?.length || takeaway) || hasTable(slide);
  const usual = ({ first: "cover", middle: "section", last: "closing" } as const)[place];
  const layout = slide.layout ?? (lines === 0 && (!image || place === "first") ? usual : "content");
  // A cover may carry a few lines, such as a presenter and a date. With more, it is a content slide after all.
  if ((layout === "cover" || layout === "section" || layout === "closing") && !isRich && lines <= 3)
    return [{ frame: frames[layout], parts: opener(slide, image, frames[layout], labels) }];
  return contentPages(slide, lines > 0 && !(layout in DIAGRAMS) ? frames.text : frames.bare, labels);
}

/** A long, low picture is a wordmark, whatever its file is called. */
export function isLogo(name: string | null | undefined, { picture }: Image): boolean {
  return (
    /logo|标志|徽标/i.test(name ?? "") || (picture.mediaType === "image/png" && picture.width > 2.8 * picture.height)
  );
}

function opener(slide: Content, image: Image | undefined, frame: Frame, labels: Labeller): Part[] {
  const { area, panel, isOpener } = frame;
  const [logo, photo] = image && isLogo(slide.image, image) ? [image.picture] : [frame.logo, image];
  const narrowed = (box: Box): Box => {
    if (!photo || box.x + box.w <= panel.x - 28) return box;
    const x = box.x < panel.x / 3 ? box.x : area.x;
    return { ...box, x, w: panel.x - 28 - x };
  };
  // A template may have no cover, or one with no placeholders. The words are then set in the middle of its free area.
  const [title, text] = isOpener ? [frame.title, frame.text] : [];
  const middle = area.y + area.h * 0.48;
  const titleBox = narrowed(title?.box ?? { ...area, y: middle - 170, h: 170 });
  const under = { ...titleBox, y: titleBox.y + titleBox.h + (title ? 12 : 40), h: 110 };
  const words = [slide.subtitle, ...(slide.bullets ?? [])].filter((line) => line?.trim()).join("\n");
  const parts: Part[] = [
    ...(photo
      ? [placed(photo, photo.picture.mediaType === "image/jpeg" ? panel : inset(panel, 28, 28, 28, 0), 0.3)]
      : []),
    ...(title
      ? inSlot(slide.title, title, titleBox, [60, 20], labels, { isTitle: true })
      : [
          ...labels.set(slide.title, titleBox, {
            sizes: [48, 24],
            bold: true,
            ink: "accent",
            isTitle: true,
            align: "left",
            valign: "bottom",
          }),
          shape({ x: titleBox.x, y: middle + 16, w: 72, h: 5 }, "second", "rect"),
        ]),
    ...(text
      ? inSlot(words, text, narrowed(text.box), [28, 12], labels)
      : labels.set(words, under, { sizes: [24, 14], ink: "text" })),
    ...labels.set(slide.source, { ...titleBox, y: 12, h: 20 }, { sizes: [12, 10], ink: "text" }),
  ];
  if (!logo) return parts;
  if (frame.hasLogo) {
    labels.remarks.push("Its layout carries the logo, so it is not shown again as a picture.");
    return parts;
  }
  const box = contained(logo, { x: area.x + 10, y: 44, w: 180, h: 44 }, 0);
  return [...parts, shape(inset(box, -8, -10), "white"), { kind: "picture", picture: logo, description: "Logo", box }];
}

/** Text in a placeholder, at the layout's own size unless that is past `limits` or does not fit. */
function inSlot(
  words: string,
  slot: Slot,
  box: Box,
  limits: [number, number],
  labels: Labeller,
  style?: Pick<LabelStyle, "isTitle">,
): Part[] {
  const largest = Math.min(Math.round(slot.size), limits[0]);
  const sizes: LabelStyle["sizes"] = [largest, Math.min(largest, limits[1])];
  // Designers draw a placeholder tightly round one line, which is less than our measure of one.
  const room = { ...box, h: Math.max(box.h, largest * LEADING) };
  // The layout may set it in bold or in capitals, which are wider.
  const measured = { ...room, w: room.w * (hasChinese(words) ? 0.94 : 0.9) };
  return labels.set(words, measured, { sizes, ink: "text", slot, ...style }).map((part) => ({ ...part, box }));
}

function contentPages(slide: Content, frame: Frame, labels: Labeller): Page[] {
  const { title: slot } = frame;
  let area = slot ? frame.area : inset(frame.area, 80, 0, 0);
  const lift = Math.min(16, Math.max(0, slot ? area.y - slot.box.y - slot.box.h : 0));
  const subtitle = labels.set(slide.subtitle, strip(area, -lift, 36), { sizes: [20, 13], ink: "muted" });
  if (subtitle.length > 0) area = inset(area, 44 - lift, 0, 0);
  const source = labels.set(slide.source, strip(area, area.h - 18, 18), {
    sizes: [12, 10],
    oneLineDownTo: 10,
    ink: "muted",
  });
  if (source.length > 0) area = inset(area, 0, 0, 26);
  const continued = hasChinese(slide.title) ? "（续）" : " (continued)";
  return layOutBody(slide, area, labels).map((body, index) => {
    const words = slide.title + (index > 0 ? continued : "");
    const title = slot
      ? inSlot(words, slot, slot.box, [LARGEST_TITLE, 18], labels, { isTitle: true })
      : labels.set(words, strip(frame.area, 0, 64), {
          sizes: [30, 18],
          bold: true,
          ink: "accent",
          isTitle: true,
          align: "left",
          valign: "middle",
        });
    // The layout has one placeholder for the body, and the slide's first list takes it.
    const list = body.find((part) => part.kind === "text" && part.isBody);
    const parts = body.map((part) => (part === list ? { ...part, slot: frame.text } : part));
    return { frame, parts: [...title, ...subtitle, ...parts, ...source] };
  });
}
