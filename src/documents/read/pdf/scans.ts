/** What opens a page whose words, if it has any, are in a picture. */
export const SCAN = {
  empty: "[No text: a scan, a picture or a blank page.]",
  picture: "[This page is a scan or a picture, whose words are not in this text.]",
};

export function pageHeading(number: number, count: number): string {
  return `--- Page ${number} of ${count} ---`;
}

/** The numbers of such pages in a PDF's text. */
export function scannedPages(text: string): number[] {
  return [...text.matchAll(/^--- Page (\d+) of \d+ ---\n(.*)/gm)]
    .filter(([, , line = ""]) => Object.values(SCAN).includes(line))
    .map(([, number]) => Number(number));
}

export function isAllScanned(text: string): boolean {
  return text.startsWith(pageHeading(1, scannedPages(text).length));
}
