import { markedText, type Run } from "../looks.ts";
import { table } from "../markdown.ts";

/** Text on one baseline `y`, in points from the page's top left. `size` is its font's. */
export type Piece = Run & { left: number; right: number; y: number; size: number; followsSpace?: boolean };
export type Column = { left: number; right: number };

/** `y` is the first line's baseline, and `last` the piece that ends the cell. */
type Cell = Column & { y: number; size: number; pieces: Piece[]; last: Piece };
type Row = [Cell, ...Cell[]];

/** Distances are in font sizes. */
const CELL_GAP = 0.8;
const ROW_GAP = 4;
const TALLEST_CELL = 8;
const LIST_MARK = /^(\(?\w{1,2}[.)、]|（.{1,2}）|[•·●○■◆▪\-–\uf000-\uf0ff])$/;

/**
 * A page's pieces, in the file's order, as lines and tables. A PDF knows no tables, so they are told from the gaps.
 * `carried` holds the columns of the last table, for one that runs on from the page before without its header.
 */
export function layOut(pieces: Piece[], carried: Column[] = []): { text: string; columns: Column[] } {
  const rows = rowsOf(pieces);
  const blocks: string[] = [];
  let last: Column[] = [];
  for (let at = 0; at < rows.length; ) {
    const block = rows.slice(at, tableEnd(rows, at));
    const isContinued = last.length === 0 && fitsColumns(block, carried);
    if (block.length > 1 || isContinued) {
      last = isContinued ? carried : columnsOf(block);
      blocks.push(`\n${table(block.map((row) => cellsIn(row, last)))}\n`);
    } else blocks.push(...block.map((row) => row.map(textOf).join(" ")));
    at += block.length;
  }
  return { text: blocks.join("\n").trim(), columns: last };
}

function rowsOf(pieces: Piece[]): Row[] {
  const rows: Row[] = [];
  for (const piece of pieces) {
    const row = rows.at(-1);
    const cell = row?.at(-1);
    const fresh: Cell = { ...piece, pieces: [piece], last: piece };
    if (!row || !cell) {
      rows.push([fresh]);
      continue;
    }
    const size = Math.max(cell.last.size, piece.size);
    const rise = (cell.last.y - piece.y) / size;
    const gap = (piece.left - cell.last.right) / size;
    const isAfterMark = row.length === 1 && gap < 3 && LIST_MARK.test(textOf(cell));
    if (Math.abs(rise) < 0.6 && gap > -0.5 && (gap < CELL_GAP || isAfterMark)) append(cell, piece, gap);
    else if (piece.left >= cell.right && rise > -0.8 && rise < TALLEST_CELL) {
      joinWrapped(rows, piece);
      rows.at(-1)?.push(fresh);
    } else rows.push([fresh]);
  }
  return rows;
}

function append(cell: Cell, piece: Piece, gap: number): void {
  const rise = (cell.y - piece.y) / cell.size;
  const isShifted = piece.size < 0.86 * cell.size && Math.abs(rise) > 0.07;
  if (piece.followsSpace || gap > 0.25)
    cell.pieces.push({
      ...cell.last,
      text: " ",
      isStruck: cell.last.isStruck && piece.isStruck,
      address: cell.last.address && piece.address,
    });
  cell.pieces.push(isShifted ? { ...piece, shift: rise > 0 ? "sup" : "sub" } : piece);
  Object.assign(cell, { right: Math.max(cell.right, piece.right), last: piece });
  if (piece.size > cell.size) Object.assign(cell, { size: piece.size, y: piece.y });
}

/** A cell that starts above the line before it shows that this line was the wrapped end of its neighbour. */
function joinWrapped(rows: Row[], next: Piece): void {
  const depth = (rows.at(-1)?.[0].y ?? 0) - next.y;
  if (depth < 0.3 * next.size) return;
  for (;;) {
    const [cell, lower] = [rows.at(-2)?.at(-1), rows.at(-1)];
    if (!cell || lower?.length !== 1 || overlap(cell, lower[0]) <= 0 || cell.right > next.left) return;
    if (next.y - cell.y > depth + 0.3 * next.size) return;
    const [{ pieces, left, right, last }] = lower;
    cell.pieces.push({ ...last, text: "\n" }, ...pieces);
    Object.assign(cell, { left: Math.min(cell.left, left), right: Math.max(cell.right, right), last });
    rows.pop();
  }
}

/** The row after the table that starts at `start`. A row of one cell belongs to it if it is plainly no prose. */
function tableEnd(rows: Row[], start: number): number {
  const [first, second] = rows[start] ?? [];
  let end = start + 1;
  for (; first && second; end++) {
    const [row, above] = [rows[end], rows[end - 1]];
    if (!row || !above) break;
    const [cell] = row;
    const drop = (cell.y - Math.max(...above.map(({ last }) => last.y))) / cell.size;
    if (drop > ROW_GAP || cell.y < above[0].y - TALLEST_CELL * cell.size) break;
    if (row.length > 1) continue;
    const isInLaterColumn = cell.left > first.right && drop < 2.5;
    if (!isInLaterColumn && !(cell.right < second.left && (rows[end + 1]?.length ?? 0) > 1)) break;
  }
  return end;
}

/** The fullest rows go first, so that a cell that spans two columns cannot fuse them. */
function columnsOf(rows: Row[]): Column[] {
  const columns: Column[] = [];
  for (const row of rows.toSorted((a, b) => b.length - a.length)) {
    const taken = new Set<Column>();
    for (const { left, right } of row) {
      const under = columns.filter((column) => !taken.has(column) && overlap(column, { left, right }) > 0);
      const column = under[0] ?? { left, right };
      if (under.length === 0) columns.push(column);
      if (under.length === 1)
        Object.assign(column, { left: Math.min(column.left, left), right: Math.max(column.right, right) });
      taken.add(column);
    }
  }
  return joinAligned(
    columns.sort((a, b) => a.left - b.left),
    rows,
  );
}

/** A heading set to the left and its figures set to the right do not overlap, yet are one column. */
function joinAligned(columns: Column[], rows: Row[]): Column[] {
  const [heading = [], ...body] = rows.map((row) => cellsIn(row, columns));
  const isBareHeading = (at: number): boolean => Boolean(heading[at]) && body.every((cells) => !cells[at]);
  const joined: Column[] = [];
  for (const [at, column] of columns.entries()) {
    const previous = joined.at(-1);
    if (previous && !heading[at] && isBareHeading(at - 1)) previous.right = column.right;
    else joined.push(column);
  }
  return joined;
}

function fitsColumns(rows: Row[], columns: Column[]): boolean {
  const fits = (row: Row): boolean =>
    row.every((cell) => columns.filter((column) => overlap(column, cell) > 0).length === 1) &&
    cellsIn(row, columns).filter(Boolean).length === row.length;
  return (rows[0]?.length ?? 0) > 1 && rows.every(fits);
}

function cellsIn(row: Row, columns: Column[]): string[] {
  const texts = columns.map(() => "");
  for (const cell of row) {
    const overlaps = columns.map((column) => overlap(column, cell));
    const at = overlaps.indexOf(Math.max(...overlaps));
    texts[at] = `${texts[at]} ${textOf(cell)}`.trim();
  }
  return texts;
}

function overlap(a: Column, b: Column): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

function textOf({ pieces }: Cell): string {
  return markedText(pieces).trim();
}
