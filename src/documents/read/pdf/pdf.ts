import { picture } from "../markdown.ts";
import { type Box, boxOf, drawingOf, type Matrix, multiply } from "./drawing.ts";
import { type Column, layOut, type Piece } from "./layout.ts";
import { openPdf, type Page, type Pdf } from "./open.ts";
import { ordinaryCharacters } from "./radicals.ts";
import { pageHeading, SCAN } from "./scans.ts";
import { checkStreams } from "./streams.ts";

interface Annotation {
  subtype?: string;
  rect: number[];
  url?: string;
  fieldName?: string;
  fieldValue?: unknown;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  contentsObj?: { str: string };
}

/** A page is taken for a scan if pictures cover this much of it, and it has no more text than a stamp or a header. */
const SCAN_SHARE = 0.25;
const SCAN_CHARACTERS = 200;
const RECOGNISED = "[A scan. Its text was recognised by the scanner, and may have errors.]";

/** The result reads it. */
export async function open(name: string, bytes: Uint8Array): Promise<() => Promise<string>> {
  await checkStreams(bytes);
  const pdf = await openPdf(name, bytes, { maxImageSize: 0 });
  return () => readPages(pdf);
}

async function readPages(pdf: Pdf): Promise<string> {
  const pages: (string | undefined)[] = [];
  let columns: Column[] | undefined;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf
      .getPage(number)
      .then((opened) => readPage(opened, columns))
      .catch(() => undefined);
    pages.push(page?.text);
    columns = page?.columns;
  }
  if (pages.every((text) => text === undefined)) throw new Error("no page can be opened");
  return pages
    .map((text, at) => `${pageHeading(at + 1, pages.length)}\n${text ?? "[This page is damaged.]"}`)
    .join("\n\n");
}

async function readPage(page: Page, carried?: Column[]): Promise<{ text: string; columns: Column[] }> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  const view = transform as Matrix;
  const annotations: Annotation[] = await page.getAnnotations();
  const { pictures, lines, hasUnseenText } = await drawingOf(page, view);
  const boxes = (subtype: string): (Box & Annotation)[] =>
    annotations.filter((each) => each.subtype === subtype).map((each) => ({ ...each, ...boxOf(view, each.rect) }));
  const [links, strikes] = [boxes("Link").filter(({ url }) => url), boxes("StrikeOut")];
  const plain = await piecesOf(page, view);
  page.cleanup();

  const pieces = plain.flatMap((piece) => withLooks(piece, [...strikes, ...strikesOver(piece, lines, plain)], links));
  const share =
    pictures.reduce((sum, box) => sum + (box.right - box.left) * (box.bottom - box.top), 0) / width / height;
  const characters = plain.reduce((sum, { text }) => sum + text.length, 0);
  const isScan = share >= SCAN_SHARE && (hasUnseenText || characters < SCAN_CHARACTERS);
  const { text, columns } = layOut(isScan ? pieces : withPictures(pieces, pictures), carried);
  const unplaced = links.filter(({ url }) => !text.includes(`](${url})`)).map(({ url }) => `[Link: ${url}]`);
  const body = [text, ...new Set(unplaced), ...annotations.flatMap(annotationText)].join("\n").trim();
  const note = !body ? SCAN.empty : isScan ? (hasUnseenText && characters ? RECOGNISED : SCAN.picture) : "";
  return { text: ordinaryCharacters(`${note}\n${body}`.trim()), columns };
}

async function piecesOf(page: Page, view: Matrix): Promise<Piece[]> {
  const items = (await page.getTextContent()).items.filter((item) => "str" in item);
  return items.flatMap(({ str: text, transform, width, height: size }, at) => {
    if (!text.trim()) return [];
    const [a, b, , , x, y] = multiply(view, transform as Matrix);
    // Text that runs down or up the page is laid out along its own direction.
    const [cos, sin] = [Math.cos(Math.atan2(b, a)), Math.sin(Math.atan2(b, a))];
    const left = x * cos + y * sin;
    const followsSpace = items[at - 1]?.str === " ";
    return { text, left, right: left + width, y: y * cos - x * sin, size: size || 1, followsSpace };
  });
}

/** A strike crosses the letters, and starts and ends in text. A table's rule or a chart's grid runs on past it. */
function strikesOver({ y, size }: Piece, lines: Box[], pieces: Piece[]): Box[] {
  const isInText = (x: number): boolean =>
    pieces.some((each) => Math.abs(each.y - y) < size / 2 && each.left - size / 2 < x && x < each.right + size / 2);
  return lines
    .filter(
      ({ top, left, right }) => y - 0.55 * size < top && top < y - 0.15 * size && isInText(left) && isInText(right),
    )
    .map((line) => ({ ...line, top: y - size, bottom: y }));
}

/** A piece that is struck or linked in part is cut into characters, whose places are estimated from their kind. */
function withLooks(piece: Piece, strikes: Box[], links: (Box & Annotation)[]): Piece[] {
  const middle = piece.y - piece.size / 3;
  const covers = (box: Box, left: number, right: number = left): boolean =>
    box.top <= middle && middle <= box.bottom && box.left < right && left < box.right;
  if (![...strikes, ...links].some((box) => covers(box, piece.left, piece.right))) return [piece];
  const characters = [...piece.text];
  const widthOf = (character: string): number => (character > "\u2e7f" ? 1 : /[ .,:;il]/.test(character) ? 0.28 : 0.53);
  const unit = (piece.right - piece.left) / characters.reduce((sum, each) => sum + widthOf(each), 0);
  let right = piece.left;
  return characters.map((text, at) => {
    const left = right;
    right += widthOf(text) * unit;
    const isOver = (box: Box): boolean => covers(box, (left + right) / 2);
    const look = { isStruck: strikes.some(isOver), address: links.find(isOver)?.url };
    return { ...piece, ...look, text, left, right, followsSpace: at === 0 && piece.followsSpace };
  });
}

/** Each picture's mark goes before the first text that is not above it. Pictures at one place share a mark. */
function withPictures(pieces: Piece[], pictures: Box[]): Piece[] {
  const places = new Set(pictures.map(({ top }) => pieces.findIndex(({ y }) => y > top)));
  const mark: Piece = { text: picture(undefined), left: 0, right: Number.MAX_SAFE_INTEGER, y: -1000, size: 1 };
  return [
    ...pieces.flatMap((piece, at) => (places.has(at) ? [mark, piece] : piece)),
    ...(places.has(-1) ? [mark] : []),
  ];
}

/** Comments and what is typed into a form lie outside the page's own text. */
function annotationText(annotation: Annotation): string[] {
  const { subtype, fieldName, fieldValue, contentsObj, checkBox, radioButton, exportValue, buttonValue } = annotation;
  if (checkBox || radioButton) {
    const choice = exportValue ?? buttonValue;
    return [`[Field ${fieldName}: ${fieldValue === choice ? "☑" : "☐"}${radioButton ? ` ${choice}` : ""}]`];
  }
  if (subtype === "Widget") return fieldValue ? [`[Field ${fieldName}: ${String(fieldValue)}]`] : [];
  return contentsObj?.str && subtype !== "Popup" && subtype !== "Link" ? [`[Comment: ${contentsObj.str}]`] : [];
}
