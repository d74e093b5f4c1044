import type { Span } from "../markdown.ts";
import { dataUrl } from "../raster.ts";
import { drawChart } from "./chart.ts";
import { type Page, type Part, SLIDE, type TextPart } from "./page.ts";
import type { Master, Position, PptxSlide, Presentation, TableRow, TextRun } from "./pptx.ts";
import { CELL_PADDING, type Grid } from "./table.ts";
import { type Box, LEADING, metricsOf } from "./text.ts";
import type { Theme } from "./themes.ts";

type RunOptions = NonNullable<TextRun["options"]>;

const LAYOUT_NAMES = { cover: "Cover", section: "Section", content: "Content" } as const;

/** Turns measured pages into slides. It decides nothing about what fits. */
export class Painter {
  private readonly layouts = new Map<string, string>();
  private readonly presentation: Presentation;
  private readonly theme: Theme;
  private readonly lang: string;

  constructor(presentation: Presentation, theme: Theme, lang: string) {
    this.presentation = presentation;
    this.theme = theme;
    this.lang = lang;
  }

  paint(page: Page): PptxSlide {
    const holders = page.parts.filter((part): part is TextPart => part.kind === "text" && Boolean(part.placeholder));
    const slide = this.presentation.addSlide({ masterName: this.layoutFor(page, holders) });
    for (const part of page.parts) {
      if (part.kind !== "text") this.paintPart(slide, part);
      else if (part.placeholder) slide.addText(this.textRuns(part), { placeholder: `holder${holders.indexOf(part)}` });
      else slide.addText(this.textRuns(part), { ...frameOf(part), isTextBox: true });
    }
    return slide;
  }

  /** pptxgenjs puts a placeholder where its layout says, so each arrangement of them needs a layout. */
  private layoutFor({ layout }: Page, holders: TextPart[]): string {
    const key = JSON.stringify([layout, holders.map((part) => [part.placeholder, frameOf(part)])]);
    const known = this.layouts.get(key);
    if (known) return known;
    const title = `${LAYOUT_NAMES[layout]} ${this.layouts.size + 1}`;
    this.layouts.set(key, title);
    const { theme } = this;
    const content = layout === "content";
    const mark = content ? { x: 0, y: 48, w: 8, h: 30 } : { x: 88, y: 297, w: 64, h: 4 };
    const objects: Master["objects"] = [
      { rect: { ...inches(mark), fill: { color: layout === "cover" ? theme.series[0] : theme.accent } } },
      ...holders.map((part, index) => ({
        placeholder: {
          text: "",
          options: {
            ...frameOf(part),
            name: `holder${index}`,
            type: part.placeholder ?? "body",
            align: "left" as const,
            color: theme[part.ink],
            fontSize: part.text.size,
          },
        },
      })),
    ];
    const corner = inches({ x: SLIDE.width - SLIDE.margin - 50, y: 500, w: 57, h: 22 });
    this.presentation.defineSlideMaster({
      title,
      objects,
      background: { color: { cover: theme.cover, section: theme.card, content: theme.background }[layout] },
      slideNumber: content ? { ...corner, align: "right", fontSize: 11, color: theme.muted } : undefined,
    });
    return title;
  }

  private paintPart(slide: PptxSlide, part: Exclude<Part, TextPart>): void {
    const { box } = part;
    switch (part.kind) {
      case "card":
        slide.addShape("roundRect", { ...inches(box), rectRadius: 0.08, fill: { color: this.theme.card } });
        break;
      case "chart":
        drawChart(slide, part.chart, inches(box), this.theme);
        break;
      case "table":
        slide.addTable(this.tableRows(part.grid), {
          ...inches(box),
          colW: part.grid.widths.map((width) => width / 72),
          rowH: part.grid.rows.map((row) => row.height / 72),
        });
        break;
      case "picture": {
        const { width, height } = part.picture;
        // Past one and a half points a pixel, a small picture turns to mush.
        const scale = Math.min(box.w / width, box.h / height, 1.5);
        const [w, h] = [width * scale, height * scale];
        const centred = { x: box.x + (box.w - w) / 2, y: box.y + (box.h - h) / 2, w, h };
        slide.addImage({ ...inches(centred), data: dataUrl(part.picture), altText: part.description });
      }
    }
  }

  private textRuns({ text, ink, align }: TextPart): TextRun[] {
    let count: { start: number; next: number } | undefined;
    return text.points.flatMap((point, index) => {
      const { size, indent, before } = metricsOf(point, text);
      const { marker, level } = point;
      let bullet: RunOptions["bullet"] = marker === "bullet" && { indent, characterCode: level > 0 ? "2013" : "2022" };
      if (typeof marker === "number") {
        // PowerPoint counts on through paragraphs that share a start, and restarts where it differs.
        count = { start: count?.next === marker ? count.start : marker, next: marker + 1 };
        bullet = { type: "number", indent, numberStartAt: count.start };
      } else if (level === 0) count = undefined;
      const paragraph = { bullet, align, indentLevel: level, paraSpaceBefore: index > 0 ? before : 0 };
      return this.runs(point.spans, size, this.theme[ink], paragraph);
    });
  }

  /** One paragraph. Only its first run may name a bullet, or pptxgenjs starts another. */
  private runs(spans: Span[], fontSize: number, color: string, paragraph: RunOptions): TextRun[] {
    const pieces = spans.flatMap((span) => span.text.split("\n").map((text, line) => ({ ...span, text, line })));
    return (pieces.length > 0 ? pieces : [{ text: "", line: 0 } as Span & { line: number }]).map(
      (piece, index, all) => ({
        text: piece.text,
        options: {
          ...(index === 0 ? paragraph : { align: paragraph.align }),
          fontSize,
          color,
          lang: this.lang,
          lineSpacing: fontSize * LEADING,
          bold: piece.bold,
          italic: piece.italic,
          strike: piece.strike,
          superscript: piece.superscript,
          subscript: piece.subscript,
          ...(piece.link && piece.text ? { hyperlink: { url: piece.link } } : {}),
          softBreakBefore: piece.line > 0,
          breakLine: index === all.length - 1,
        },
      }),
    );
  }

  private tableRows({ rows, amounts, size }: Grid): TableRow[] {
    const { theme } = this;
    const none = { type: "none" } as const;
    const rule = { type: "solid", pt: 0.75, color: theme.rule } as const;
    return rows.map(({ cells }, row) =>
      cells.map((spans, column) => ({
        text: this.runs(spans, size, row === 0 ? theme.background : theme.text, {}),
        options: {
          fontSize: size,
          align: amounts[column] ? "right" : "left",
          valign: "middle",
          margin: [CELL_PADDING.y, CELL_PADDING.x, CELL_PADDING.y, CELL_PADDING.x],
          fill: { color: row === 0 ? theme.accent : row % 2 ? theme.background : theme.card },
          border: [row > 1 ? rule : none, none, rule, none],
        },
      })),
    );
  }
}

function inches({ x, y, w, h }: Box): Position {
  return { x: x / 72, y: y / 72, w: w / 72, h: h / 72 };
}

function frameOf({ box, valign }: TextPart): Position & Pick<RunOptions, "margin" | "valign"> {
  return { ...inches(box), margin: 0, valign: valign ?? "top" };
}
