import type { XmlElement } from "../../office/xml.ts";
import { isSymbolFont, symbol } from "../../read/word/forms.ts";
import { BREAK, CannotEdit, type Piece } from "../text/editor.ts";
import { isOn, tag, val } from "./tags.ts";

const CHARACTERS = new Map(Object.entries({ tab: "\t", br: BREAK, cr: BREAK, noBreakHyphen: "-" }));
/** Text boxes have paragraphs of their own, and the rest is not text that stands. */
const PASSED_OVER = new Set(["pPr", "del", "moveFrom", "sdtPr", "oMath", "oMathPara"]);
/** The codes of an empty and a ticked box. */
const BOXES: Record<string, [string, string]> = { Wingdings: ["A8", "FE"], "Wingdings 2": ["A3", "52"] };

type Field = { begin: XmlElement; code: string; first: number };

/** A paragraph's text as it would be with all tracked changes accepted. */
export function wordPieces(paragraph: XmlElement): Piece[] {
  const pieces: Piece[] = [];
  const fields: Field[] = [];
  const enclose = (first: number, code: string, opener: XmlElement, closer: XmlElement): void => {
    const inside = pieces.slice(first);
    if (inside.length === 0) return;
    (inside[0] as Piece).opener = opener;
    (inside.at(-1) as Piece).closer = closer;
    for (const piece of inside) {
      piece.isBlank ||= /^\s*FORMTEXT/i.test(code);
      if (/^\s*(NUM|SECTION)?PAGES?\b/i.test(code)) piece.set = refuseNumber;
    }
  };
  const readRun = (run: XmlElement): void => {
    for (const node of run.children) {
      const field = fields.at(-1);
      const mark = node.name === "fldChar" && node.get("w:fldCharType");
      if (mark === "begin") fields.push({ begin: run, code: "", first: pieces.length });
      if (mark === "end" && field) enclose(field.first, fields.pop()?.code ?? "", field.begin, run);
      if (node.name === "instrText" && field) field.code += node.text;
      if (node.name === "ruby") visit(node.child("rubyBase") ?? node);
      const content = mark ? formField(node.child("ffData")) : contentOf(node, run);
      if (content?.text) pieces.push({ node, run, ...content });
    }
  };
  const visit = (parent: XmlElement): void => {
    for (const child of parent.children) {
      const first = pieces.length;
      if (child.name === "r") readRun(child);
      else if (!PASSED_OVER.has(child.name)) visit(child);
      if (["hyperlink", "fldSimple"].includes(child.name)) enclose(first, child.get("w:instr") ?? "", child, child);
    }
  };
  visit(paragraph);
  return pieces;
}

type Content = Pick<Piece, "text" | "set" | "isBlank">;

function contentOf(node: XmlElement, run: XmlElement): Content | undefined {
  if (node.name === "sym")
    return glyph(node.get("w:font"), node.get("w:char") ?? "", (code) => node.set("w:char", `F0${code}`));
  // A page break stays, whatever becomes of the text round it.
  if (node.name !== "t") return { text: (node.get("w:type") !== "page" && CHARACTERS.get(node.name)) || "" };
  const font = run.child("rPr", "rFonts")?.get("w:ascii");
  if (isSymbolFont(font) && node.text.length === 1)
    return glyph(font, node.text.charCodeAt(0).toString(16), (code) => {
      node.text = String.fromCharCode(Number.parseInt(`F0${code}`, 16));
    });
  const box = run.ancestor("sdt")?.child("sdtPr", "checkbox");
  if (!box) return { text: node.text, isBlank: (val(run, "rPr", "u") ?? "none") !== "none" };
  const set = (text: string): void => {
    const isTicked = ticked(text);
    const code = val(box, isTicked ? "checkedState" : "uncheckedState") ?? (isTicked ? "2612" : "2610");
    box.child("checked")?.remove();
    box.prepend(tag(box, "checked", { val: Number(isTicked) }));
    node.text = String.fromCodePoint(Number.parseInt(code, 16));
  };
  return { text: node.text, set };
}

function glyph(font: string | undefined, code: string, write: (code: string) => unknown): Content {
  const text = symbol(font, code);
  const set = (wanted: string): void => {
    const box = /[☐☑☒]/.test(text) && BOXES[font ?? ""]?.[Number(ticked(wanted))];
    if (!box) throw new CannotEdit(`${text} is a symbol that cannot be changed. Edit the words on either side of it.`);
    write(box);
  };
  return { text, set };
}

function formField(form: XmlElement | undefined): Content | undefined {
  const box = form?.child("checkBox");
  if (box) {
    const set = (text: string): void => {
      box.child("checked")?.remove();
      box.append(tag(box, "checked", { val: Number(ticked(text)) }));
    };
    return { text: isOn(box.child("checked") ?? box.child("default")) ? "☑" : "☐", set };
  }
  const list = form?.child("ddList");
  if (!list) return undefined;
  const choices = list.childrenNamed("listEntry").map((entry) => val(entry) ?? "");
  const set = (text: string): void => {
    if (!choices.includes(text)) throw new CannotEdit(`That field offers only: ${choices.join(", ")}.`);
    list.child("result")?.remove();
    list.prepend(tag(list, "result", { val: choices.indexOf(text) }));
  };
  return { text: choices[Number(val(list, "result") ?? val(list, "default") ?? 0)] ?? "", set };
}

function ticked(text: string): boolean {
  if (!/^[☐□☑☒■✓✔√]$/.test(text)) throw new CannotEdit("A tick box can only become ☑ or ☐.");
  return !/[☐□]/.test(text);
}

function refuseNumber(): never {
  throw new CannotEdit("Word counts the pages itself. Edit the words on either side of the number.");
}

/** A content control that is written in stops showing its prompt, and stops taking its text from elsewhere. */
export function takeOverControl(run: XmlElement): void {
  const control = run.ancestor("sdt");
  const settings = control?.child("sdtPr");
  if (!control || !settings) return;
  if (isOn(settings.child("showingPlcHdr")))
    for (const each of control.descendants("r")) {
      each.child("rPr")?.remove();
      each.prepend(...settings.childrenNamed("rPr").map((look) => look.clone()));
    }
  for (const stale of settings.childrenNamed("showingPlcHdr", "dataBinding")) stale.remove();
  settings.child("date")?.set("w:fullDate", undefined);
}
