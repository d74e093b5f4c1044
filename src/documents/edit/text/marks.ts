// A model copies passages from `read_file`, whose marks for links, changes and notes are not text of the file.

const LINK = /\[([^\]\n]*)\]\(([^\s)]+)\)/g;
const UNWRITTEN =
  /\{--.*?--\}|\{\+\+|\+\+\}|\[\^(?:foot|end)note-\d+\](?:: )?|\[(?:Picture|Comment)(?:(?: by [^:\]]*)?: [^\]]*)?\]|<\/?su[bp]>/gs;
const WRAPPED =
  /~~(.+?)~~|(?<![\w*])\*\*([^\s*][^*\n]*)\*\*(?![\w*])|\[(?:Hidden|Not filled in|Page header|Page footer): ([^\]]*)\]/gs;
const NUMERAL = "\\d+|[零〇一二三四五六七八九十百]+|[①-⑳]|\\b(?:[a-zA-Z]|[ivx]+|[IVX]+)\\b";
const NUMBER = `(?:${NUMERAL})`;
const OPENING = new RegExp(
  `^(#+ )?( *(?:[-•] |第${NUMBER}[条章节]|[(（]${NUMBER}[)）]|[①-⑳]|\\d+(?:\\.\\d+)+ |${NUMBER}[.、．)）](?!\\d)))?`,
);

/** A link that `known` lacks is a new one, and keeps its address in sight. */
export function unmarked(passage: string, known: string = passage): string {
  const plain = passage
    .replace(UNWRITTEN, "")
    .replace(LINK, (_, text, address) => (known.includes(`(${address})`) ? text : `${text} (${address})`))
    .replace(WRAPPED, (_, ...inside) => inside.slice(0, 3).find((text) => text !== undefined));
  return plain === passage ? plain : unmarked(plain, known);
}

/** What kind of line this is, by how it opens. `第三条 付款` and `第六条 保密` are of one kind. */
export function kindOf(line: string): { heading: string; item: string } {
  const [, heading = "", item = ""] = OPENING.exec(line) ?? [];
  const generic = (numeral: string): string => (/\d/.test(numeral) ? "1" : /[a-z]/i.test(numeral) ? "a" : "一");
  return { heading, item: item.replace(new RegExp(NUMERAL, "g"), generic) };
}

/** The line without a label like this one, whatever its number. */
export function withoutLabel(line: string, label: string): string {
  if (label && line.startsWith(label)) return line.slice(label.length);
  const item = label.replace(/^#+ /, "").trim();
  const rest = line.replace(/^#+ /, "");
  const pattern = item.split(new RegExp(NUMERAL)).map(escaped).join(NUMBER);
  return item ? rest.replace(new RegExp(`^ *${pattern}${/[\w-]$/.test(item) ? " " : " ?"}`), "") : rest;
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
