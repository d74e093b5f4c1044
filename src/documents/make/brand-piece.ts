import sharp from "sharp";
import type { FileStore, StoredFile } from "../../store/files.ts";
import { EditablePackage } from "../office/package.ts";
import { toCurrentFormat } from "../read/old-formats.ts";
import { NO_BRAND } from "./brand.ts";
import { Design } from "./docx/design.ts";
import { logoPicture } from "./pictures.ts";

/** What a file that someone offers for a brand turns out to be, with a template as it should be stored. */
export type BrandPiece =
  | { kind: "logo"; file: StoredFile; isPale: boolean }
  | { kind: "pptx"; file: StoredFile }
  | { kind: "docx"; file: StoredFile; marginText: string[] };

/** Out of 255. A logo with nothing darker is the version meant for dark backgrounds. */
const PALE = 225;

/** Goes by content, and throws if the file is no picture, deck or Word file that can be built on. */
export async function pieceOf(store: FileStore, sent: StoredFile, given: Buffer, folder: string): Promise<BrandPiece> {
  const bytes = await toCurrentFormat(sent.name, given, folder);
  if (bytes.toString("latin1", 0, 2) !== "PK") {
    const onWhite = await sharp((await logoPicture(bytes)).bytes)
      .flatten({ background: "white" })
      .toBuffer();
    const { channels } = await sharp(onWhite).stats();
    return { kind: "logo", file: sent, isPale: channels.every(({ min }) => min > PALE) };
  }
  const office = new EditablePackage(sent.name, bytes);
  if (office.related(office.main, "slideMaster").length > 0) return { kind: "pptx", file: store.put(sent.name, bytes) };
  const { template } = await Design.of({ ...NO_BRAND, docx: bytes }, false);
  return { kind: "docx", file: store.put(sent.name, bytes), marginText: template.marginText };
}
