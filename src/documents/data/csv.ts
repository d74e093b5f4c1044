/** Excel would run this as a formula. A signed number, or a lone dash, is safe. */
const FORMULA = /^(?![-+][\d.,]*(e[-+]?\d+)?%?$)[=+\-@\t\r]/i;

/** Puts an apostrophe before each cell that Excel would run, and changes nothing else. */
export function defuseCsv(text: string): string {
  return text.replace(/"((?:[^"]|"")*)"|[^,\r\n\ufeff]+/g, (cell, quoted?: string) => {
    if (!FORMULA.test(quoted ?? cell)) return cell;
    return quoted === undefined ? `'${cell}` : `"'${quoted}"`;
  });
}
