import { TooLarge } from "./problems.ts";

export const MAX_UNPACKED_MB = 150;
const MAX_CELLS = 10_000_000;
const MAX_CHARACTERS = 30_000_000;

/** A file stores only the cells that are filled, but a table in text spells out the empty ones too. */
export function checkGrid(rows: number, columns: number): void {
  if (rows * columns > MAX_CELLS)
    throw new TooLarge(`a table spans ${rows} rows by ${columns} columns and the limit is ${MAX_CELLS} cells`);
}

/** Any number of cells can show one stored text, so a file's size says little about this. */
export function checkCharacters(texts: (string | undefined)[]): void {
  if (texts.reduce((sum, text) => sum + (text?.length ?? 0), 0) > MAX_CHARACTERS)
    throw new TooLarge(`its text is over the limit of ${MAX_CHARACTERS} characters`);
}
