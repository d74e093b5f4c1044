import { strToU8, zipSync } from "fflate";

// Office files written out part by part, with faults that no maker of ours would leave.

const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const NAMES = `xmlns:r="${OFFICE}" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"`;
const SLIDE_NAMES = `${NAMES} xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"`;

type Link = [type: string, target: string];
/** Left, top, width and height in points, on a slide of 960 by 540. */
type Place = [number, number, number, number];

function links(...all: Link[]) {
  const link = ([type, target]: Link, at: number) =>
    `<Relationship Id="r${at}" Type="${OFFICE}/${type}" Target="${target}"${target.includes(":") ? ' TargetMode="External"' : ""}/>`;
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${all.map(link).join("")}</Relationships>`;
}

function pack(main: string, type: string, parts: Record<string, string | Uint8Array>) {
  const all = {
    "[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Default Extension="png" ContentType="image/png"/><Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/></Types>`,
    "_rels/.rels": links(["officeDocument", main]),
    ...parts,
  };
  const entries = Object.entries(all).map(([path, part]) => [path, typeof part === "string" ? strToU8(part) : part]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

function frame(place: Place, more = "") {
  const [x, y, cx, cy] = place.map((points) => points * 12_700);
  return `<a:off x="${x}" y="${y}"/><a:ext cx="${cx}" cy="${cy}"/>${more}`;
}

const outline = (place: Place) => `<a:xfrm>${frame(place)}</a:xfrm><a:prstGeom prst="rect"/>`;
const lines = (words: string, size: number) =>
  words.replace(
    /.+\n?/g,
    (line) => `<a:p><a:r><a:rPr lang="zh-CN" sz="${size * 100}"/><a:t>${line.trim()}</a:t></a:r></a:p>`,
  );

export function box(place: Place, words = "", { size = 24, fill = "", fit = "" } = {}) {
  const paint = fill ? `<a:solidFill><a:srgbClr val="${fill}"/></a:solidFill>` : "<a:noFill/>";
  return `<p:sp><p:nvSpPr><p:cNvPr id="2" name=""/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>${outline(place)}${paint}</p:spPr><p:txBody><a:bodyPr wrap="square" anchor="t">${fit}</a:bodyPr>${lines(words, size) || "<a:p/>"}</p:txBody></p:sp>`;
}

/** With no place, it has its layout's. */
export function title(words: string, place?: Place) {
  return `<p:sp><p:nvSpPr><p:cNvPr id="2" name=""/><p:cNvSpPr/><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr><p:spPr>${place ? outline(place) : ""}</p:spPr><p:txBody><a:bodyPr wrap="square" anchor="t"/>${lines(words, 28)}</p:txBody></p:sp>`;
}

export function picture(place: Place, source = 'r:embed="r1"') {
  return `<p:pic><p:nvPicPr><p:cNvPr id="2" name=""/><p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill><a:blip ${source}/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>${outline(place)}</p:spPr></p:pic>`;
}

export function table(place: Place, rows: string[]) {
  const row = (words: string) =>
    `<a:tr h="508000"><a:tc><a:txBody><a:bodyPr/>${lines(words, 20)}</a:txBody></a:tc></a:tr>`;
  return `<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="2" name=""/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>${frame(place)}</p:xfrm><a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl><a:tblGrid><a:gridCol w="${place[2] * 12_700}"/></a:tblGrid>${rows.map(row).join("")}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>`;
}

/** Its members are placed within `inner`, which is stretched over `place`. */
export function group(place: Place, inner: Place, members: string) {
  const own = frame(inner).replace("a:off", "a:chOff").replace("a:ext", "a:chExt");
  return `<p:grpSp><p:nvGrpSpPr><p:cNvPr id="2" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr><a:xfrm>${frame(place, own)}</a:xfrm></p:grpSpPr>${members}</p:grpSp>`;
}

/** `image` is a PNG, or the address of one. The slides whose numbers are in `hidden` are hidden. */
export function deckOf(slides: string[], image: Buffer | string = "", hidden: number[] = []) {
  const tree = (shapes: string) => `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`;
  const heading = tree(title("Title", [50, 30, 860, 60]));
  const slideParts = slides.flatMap((shapes, at) => [
    [`ppt/s${at}.xml`, `<p:sld ${SLIDE_NAMES} show="${hidden.includes(at + 1) ? 0 : 1}">${tree(shapes)}</p:sld>`],
    [
      `ppt/_rels/s${at}.xml.rels`,
      links(["slideLayout", "layout.xml"], ["image", (typeof image === "string" && image) || "image.png"]),
    ],
  ]);
  const ids = slides.map((_, at) => `<p:sldId id="${256 + at}" r:id="r${at + 1}"/>`).join("");
  return pack("ppt/presentation.xml", "presentationml.presentation", {
    "ppt/presentation.xml": `<p:presentation ${SLIDE_NAMES}><p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="r0"/></p:sldMasterIdLst><p:sldIdLst>${ids}</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": links(
      ["slideMaster", "master.xml"],
      ...slides.map((_, at): Link => ["slide", `s${at}.xml`]),
    ),
    "ppt/master.xml": `<p:sldMaster ${SLIDE_NAMES}>${heading}<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="r0"/></p:sldLayoutIdLst></p:sldMaster>`,
    "ppt/_rels/master.xml.rels": links(["slideLayout", "layout.xml"]),
    "ppt/layout.xml": `<p:sldLayout ${SLIDE_NAMES}>${heading}</p:sldLayout>`,
    "ppt/_rels/layout.xml.rels": links(["slideMaster", "master.xml"]),
    ...(typeof image !== "string" && { "ppt/image.png": image }),
    ...Object.fromEntries(slideParts),
  });
}

/** A Word file that takes in pictures and text from these addresses, in each way that Word has. */
export function linkingDocx(pictures: string[], texts: string[]) {
  const field = (code: string) =>
    `<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>${code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:t>saved</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>`;
  const linked = (address: string, at: number) =>
    `<w:p><w:r><w:drawing><wp:inline><wp:extent cx="2540000" cy="1270000"/><wp:docPr id="${at + 1}" name="p"/><a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:blipFill><a:blip r:link="r${at}"/></pic:blipFill><pic:spPr>${outline([0, 0, 200, 100])}</pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>
     <w:p><w:r><w:pict><v:shape style="width:100pt;height:50pt"><v:imagedata r:id="r${at}"/></v:shape></w:pict></w:r></w:p>${field(`INCLUDEPICTURE "${address}" \\d`)}`;
  const included = (address: string, at: number) =>
    `${field(`INCLUDETEXT "${address}"`)}<w:altChunk r:id="r${pictures.length + at}"/>`;
  return pack("word/document.xml", "wordprocessingml.document", {
    "word/document.xml": `<w:document ${NAMES} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture"><w:body>${pictures.map(linked).join("")}${texts.map(included).join("")}</w:body></w:document>`,
    "word/_rels/document.xml.rels": links(
      ...pictures.map((address): Link => ["image", address]),
      ...texts.map((address): Link => ["aFChunk", address]),
    ),
  });
}
