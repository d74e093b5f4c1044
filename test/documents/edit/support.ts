import { unzipSync } from "fflate";
import { type Edit, editDocument } from "../../../src/documents/edit/edit.ts";
import { read } from "../../../src/documents/read/read.job.ts";
import { links, zip } from "../read/samples.ts";

const signature = { author: "墨客", date: "2027-01-05T09:00:00Z" };

export const edited = (bytes: Buffer, old: string, now?: string, more: Partial<Edit> = {}) =>
  editDocument("a.docx", bytes, { old, new: now, signature, ...more }).bytes;

export const textOf = (bytes: Buffer) => read("a", bytes, "");

export const partsOf = (bytes: Buffer) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, part]) => [path, Buffer.from(part)]));

export function changedParts(before: Buffer, after: Buffer) {
  const [old, now] = [partsOf(before), partsOf(after)];
  return Object.keys({ ...old, ...now }).filter((path) => !old[path] || !now[path]?.equals(old[path]));
}

export const run = (text: string, look = "") =>
  `<w:r>${look && `<w:rPr>${look}</w:rPr>`}<w:t xml:space="preserve">${text}</w:t></w:r>`;
export const p = (...runs: string[]) =>
  `<w:p>${runs.map((each) => (each[0] === "<" ? each : run(each))).join("")}</w:p>`;
export const cell = (text: string, settings = "") =>
  `<w:tc><w:tcPr>${settings}</w:tcPr>${text ? p(text) : "<w:p/>"}</w:tc>`;
export const table = (...rows: string[][]) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((each) => (each[0] === "<" ? each : cell(each))).join("")}</w:tr>`).join("")}</w:tbl>`;

/** `parts` are by the type of their relationship, such as `header`. */
export function word(body: string, parts: Record<string, string> = {}) {
  return zip({
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": links(["officeDocument", "word/document.xml"]),
    "word/_rels/document.xml.rels": links(
      ...Object.keys(parts).map((type) => [type, `${type}.xml`] as [string, string]),
    ),
    "word/document.xml": `<w:document xmlns:w="urn:w"><w:body>${body}</w:body></w:document>`,
    ...Object.fromEntries(Object.entries(parts).map(([type, part]) => [`word/${type}.xml`, part])),
  });
}

export const bodyOf = (bytes: Buffer) => /<w:body>(.*)<\/w:body>/s.exec(String(partsOf(bytes)["word/document.xml"]))[1];

/** Each character with its look, once every tracked change has been accepted or rejected. */
export function looksOf(bytes: Buffer, verdict: "accept" | "reject" = "accept") {
  const gone = verdict === "accept" ? "del" : "ins";
  const body = bodyOf(bytes).replace(new RegExp(`<w:${gone} [^>]*[^/]>.*?</w:${gone}>`, "gs"), "");
  return [...body.matchAll(/<w:r>(?:<w:rPr>(.*?)<\/w:rPr>)?(.*?)<\/w:r>/gs)].flatMap(([, look = "", content]) =>
    [...content.replaceAll("<w:tab/>", "\t").replace(/<.*?>/g, "")].map((character) => [character, look]),
  );
}

/** The text that has this look. */
export const textIn = (bytes: Buffer, look: string) =>
  looksOf(bytes)
    .flatMap(([character, has]) => (has === look ? character : []))
    .join("");
