import type { Value } from "../../make/xlsx/formulas.ts";
import { elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { serialOf, unescaped } from "../../read/xlsx/values.ts";
import { isTrue } from "../../read/xml.ts";
import { addressOf } from "./references.ts";

/** A shared or inline string, without its pronunciation guides. */
export function plainText(item: XmlElement | undefined): string {
  const runs = item?.descendants("t").filter(({ parent }) => parent?.name !== "rPh");
  return unescaped(runs?.map(({ text }) => text).join("") ?? "");
}

/** A sheet's `c` element. */
export class Cell {
  readonly element: XmlElement;
  readonly column: number;
  row: number;
  /** Spelled out in full, also where the file only points to a shared one. */
  formula: string | undefined;
  /** A cell of a new column, whose number format was meant for other values. */
  isStyledFromLeft = false;
  readonly #strings: string[];

  constructor(element: XmlElement, row: number, column: number, strings: string[]) {
    this.element = element;
    this.row = row;
    this.column = column;
    this.#strings = strings;
    this.formula = element.child("f")?.text;
  }

  get address(): string {
    return addressOf(this.row, this.column);
  }

  get style(): number {
    return Number(this.element.get("s") ?? 0);
  }

  set style(style: number) {
    if (style !== this.style) this.element.set("s", style);
  }

  /** The cells that an array formula or a data table fills from here. */
  get fills(): string | undefined {
    const formula = this.formula === undefined ? undefined : this.element.child("f");
    return /^(array|dataTable)$/.test(formula?.get("t") ?? "") ? formula?.get("ref") : undefined;
  }

  get isFilled(): boolean {
    return this.formula !== undefined || (this.value ?? "") !== "";
  }

  /** For a formula, its saved result. */
  get value(): Value {
    const type = this.element.get("t");
    if (type === "inlineStr") return plainText(this.element.child("is"));
    const text = this.element.child("v")?.text;
    if (text === undefined || (text === "" && type !== "str")) return null;
    if (type === "s") return this.#strings[Number(text)] ?? "";
    if (type === "str") return unescaped(text);
    if (type === "e") return { error: text };
    return type === "b" ? isTrue(text) : type === "d" ? serialOf(text) : Number(text);
  }

  set value(value: Value) {
    const { element } = this;
    for (const old of element.childrenNamed("v", "is")) old.remove();
    const isInline = typeof value === "string" && !element.child("f");
    const types: Record<string, string> = { string: isInline ? "inlineStr" : "str", boolean: "b", object: "e" };
    // `vm` points to a picture or a linked record that stood for the old value.
    element.set("t", value === null ? undefined : types[typeof value]).set("vm", undefined);
    if (value === null) return;
    const holder = elementLike(element, isInline ? "t" : "v");
    const text = typeof value === "object" ? value.error : String(typeof value === "boolean" ? Number(value) : value);
    // Excel reads _x0041_ as the letter A.
    holder.text = text.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
    const added = isInline ? elementLike(element, "is").append(holder.set("xml:space", "preserve")) : holder;
    element.insertBefore(["extLst"], added);
  }

  /** Leaves the cell with no value. The formula must not be a shared one. */
  replaceFormula(formula: string | undefined, { isArray = false } = {}): void {
    this.formula = formula;
    this.element.set("cm", undefined).child("f")?.remove();
    this.value = null;
    if (formula === undefined) return;
    const written = elementLike(this.element, "f");
    written.text = formula;
    this.element.prepend(isArray ? written.set("t", "array").set("ref", this.address) : written);
  }
}
