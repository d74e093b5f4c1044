import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { RELATIONSHIPS } from "../../../src/documents/office/namespaces.ts";
import { EditablePackage } from "../../../src/documents/office/package.ts";
import { parseElement, xml } from "../../../src/documents/office/xml.ts";

const ODD = `<?xml version='1.0'?>\r\n<!-- <a> --><n:doc  n:val='a > "b"' id="1" r:id="rId1" ><n:t>&#20013;&amp;<![CDATA[<&>]]></n:t><n:e></n:e><n:e /></n:doc>\n`;

test("XML is written back as it was read, but for what was changed", () => {
  const root = parseElement(ODD);
  expect(String(root.parent)).toBe(ODD);
  expect([root.get("w:val"), root.get("id"), root.get("r:id"), root.text]).toEqual(['a > "b"', "1", "rId1", "中&<&>"]);
  root.set("id", "$&<");
  root.insertBefore(["e"], xml`<n:new a="${'"'}">${"<\u0000"}</n:new>`);
  expect(String(root.parent)).toBe(
    ODD.replace('id="1"', () => 'id="$&amp;&lt;"').replace("<n:e>", '<n:new a="&quot;">&lt;</n:new><n:e>'),
  );
});

test.for(["<a><b></a>", "<a>", "<a></a><b", ""])("%j is refused", (source) => {
  expect(() => parseElement(source)).toThrow(/a part of it/);
});

test("parts come and go with their relationships and content types, and the others keep their bytes", () => {
  const parts = {
    "[Content_Types].xml": '<Types><Default Extension="xml" ContentType="application/xml"/></Types>',
    "_rels/.rels": `<Relationships><Relationship Id="rId1" Type="${RELATIONSHIPS}/officeDocument" Target="/a/Main.xml"/></Relationships>`,
    "a/Main.xml": `\ufeff${ODD}`,
  };
  const given = Object.fromEntries(Object.entries(parts).map(([path, text]) => [path, strToU8(text)]));
  const file = new EditablePackage("a.docx", Buffer.from(zipSync(given)));
  file.xml(file.main);
  file.write("a/pages/page1.xml", xml`<page/>`, "page");
  file.write("a/media/logo.png", new Uint8Array([1]), "image/png");
  const id = file.relate(file.main, "page", "a/pages/page1.xml");
  file.relate("a/pages/page1.xml", "image", "a/media/logo.png");
  expect(file.freePath("a/pages/page1.xml")).toBe("a/pages/page2.xml");
  expect(strFromU8(file.bytes("a/pages/_rels/page1.xml.rels"))).toContain('Target="../media/logo.png"');

  const again = new EditablePackage("a.docx", file.save());
  expect(again.related(again.main, "page").map((path) => again.contentType(path))).toEqual(["page"]);
  again.unrelate(again.main, id);
  expect(unzipSync(again.save())).toEqual({ ...given, "a/_rels/Main.xml.rels": expect.anything() });
});
