import { child, type Element, findAll, val } from "../xml.ts";

/** The ticks and boxes of Chinese forms are glyphs of the Wingdings fonts. */
const GLYPHS: Record<string, Record<string, string>> = {
  Wingdings: { FE: "☑", FD: "☒", "78": "☒", A8: "☐", "6F": "☐", "71": "☐", FC: "✓", FB: "✗" },
  "Wingdings 2": { "52": "☑", "51": "☒", "53": "☒", "54": "☒", A3: "☐", "2A": "☐", "50": "✓", "4F": "✗" },
};

export function isSymbolFont(font: string | undefined): boolean {
  return Object.hasOwn(GLYPHS, font ?? "");
}

/** `code` is hexadecimal, with or without the F0 that moves it to the private area. */
export function symbol(font: string | undefined, code: string): string {
  return (isSymbolFont(font) && GLYPHS[font ?? ""]?.[code.slice(-2).toUpperCase()]) || "[Symbol]";
}

/** Word's switches are on when they are merely present. */
export function isOn(element: Element | undefined): boolean {
  return element !== undefined && !["0", "false", "off"].includes(element.attributes.val ?? "");
}

/** The address in a field's code. A link within the document has none. */
export function fieldAddress(code: string): string | undefined {
  const [, quoted, bare] = /^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\"]\S*))/i.exec(code) ?? [];
  return quoted ?? bare;
}

/** A field is a begin mark, its code, a separator, its result and an end mark, spread over any number of runs. */
export class Fields {
  readonly #open: { code: string; address?: string }[] = [];

  addCode(code: string): string {
    const field = this.#open.at(-1);
    if (field) field.code += code;
    return "";
  }

  /** What stands in the text at one of the marks. */
  mark(element: Element): string {
    const { fldCharType } = element.attributes;
    if (fldCharType === "begin") {
      this.#open.push({ code: "" });
      return formValue(child(element, "ffData"));
    }
    const field = fldCharType === "end" ? this.#open.pop() : this.#open.at(-1);
    if (!field) return "";
    if (fldCharType === "end") return field.address ? `](${field.address})` : overprinted(field.code);
    field.address = fieldAddress(field.code);
    return field.address ? "[" : "";
  }
}

function formValue(form: Element | undefined): string {
  const box = child(form, "checkBox");
  if (box) return isOn(child(box, "checked") ?? child(box, "default")) ? "☑" : "☐";
  const list = child(form, "ddList");
  return findAll(list, "listEntry")[Number(val(list, "result") ?? val(list, "default") ?? 0)]?.attributes.val ?? "";
}

/** Chinese Word draws a tick in a box, or a circled number, with an EQ field that has no result. */
function overprinted(code: string): string {
  if (!/^\s*eq\s/i.test(code)) return "";
  return /□\s*,\s*[√✓]/.test(code) ? "☑" : `[Field: ${code.trim()}]`;
}
