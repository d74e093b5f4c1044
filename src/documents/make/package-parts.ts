import { createHash } from "node:crypto";
import { PACKAGE } from "../office/namespaces.ts";
import type { EditablePackage } from "../office/package.ts";
import { xml } from "../office/xml.ts";
import type { Picture } from "./raster.ts";

// The parts that a Word file and a deck have in common.

const PROPERTIES = "docProps/core.xml";

/** Stores a picture once, however often it is shown, and gives the id by which the part `from` refers to it. */
export function addPicture(
  office: EditablePackage,
  folder: "word" | "ppt",
  from: string,
  { bytes, mediaType }: Picture,
): string {
  const name = createHash("sha256").update(bytes).digest("hex").slice(0, 16);
  const path = `${folder}/media/${name}.${mediaType.slice("image/".length)}`;
  office.write(path, bytes, mediaType);
  return office.relate(from, "image", path);
}

/** The title and author that Office shows. A template's own properties must have been removed. */
export function addProperties(office: EditablePackage, title: string): void {
  const properties = xml`<cp:coreProperties xmlns:cp="${PACKAGE}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">
    <dc:title>${title}</dc:title><dc:creator>Larkcrew</dc:creator><cp:lastModifiedBy>Larkcrew</cp:lastModifiedBy></cp:coreProperties>`;
  office.write(PROPERTIES, properties, "application/vnd.openxmlformats-package.core-properties+xml");
  office.relate("", `${PACKAGE}/relationships/metadata/core-properties`, PROPERTIES);
}
