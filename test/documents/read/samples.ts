import { zipSync } from "fflate";

export function zip(files: Record<string, string | Buffer>, level: 0 | 6 = 6): Buffer {
  const entries = Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level }));
}

/** A relationships part. Each link's id is its target. */
export function links(...all: [type: string, target: string][]): string {
  const each = all.map(([type, to]) => `<Relationship Id="${to}" Type="urn:office/${type}" Target="${to}"/>`);
  return `<Relationships>${each.join("")}</Relationships>`;
}

export function wordFile(body: string, styles = ""): Buffer {
  return zip({
    "_rels/.rels": links(["officeDocument", "word/document.xml"]),
    "word/_rels/document.xml.rels": links(["styles", "styles.xml"]),
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/styles.xml": `<w:styles>${styles}</w:styles>`,
  });
}

/** One line a page, in a font that is not embedded and uses a predefined CMap, as Chinese banks' PDFs do. */
export function pdfFile(pages: string[], trailer = ""): Buffer {
  const font = `<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[
    <</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>
    /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${4 + at * 2} 0 R`).join(" ")}]>>`,
    font,
    ...pages.flatMap((text, at) => {
      const content = `BT /F 12 Tf 50 700 Td <${Buffer.from(text, "utf16le").swap16().toString("hex")}> Tj ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + at * 2} 0 R>>`,
        `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${index}trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF`,
  );
}
