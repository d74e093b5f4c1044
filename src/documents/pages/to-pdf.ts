import { hasChineseFont } from "../make/fonts.ts";
import { hasChinese } from "../make/text.ts";
import { partKey } from "../office/parts.ts";
import { convertOffice, missingOfficeParts, type OfficePart, type Setting } from "../programs/libreoffice.ts";
import { oldFormatOf } from "../read/old-formats.ts";
import { passwordProtected, unopened } from "../read/problems.ts";
import { read } from "../read/read.job.ts";
import { checkUnpackedSize, hasPassword, listEntries } from "../read/zip-entries.ts";

export interface OfficeFormat {
  /** The extension that LibreOffice is given. */
  from: string;
  part: OfficePart;
}

const PACKAGES: Record<string, OfficeFormat> = {
  word: { from: "docx", part: "writer" },
  ppt: { from: "pptx", part: "impress" },
  xl: { from: "xlsx", part: "calc" },
};

/** Goes by content. LibreOffice would also open a web page or a script that is only named .docx. */
export function officeFormatOf(name: string, bytes: Buffer): OfficeFormat {
  const old = oldFormatOf(name, bytes);
  if (old) return { from: old.from, part: old.family.part };
  const entries = bytes.toString("latin1", 0, 4) === "PK\x03\x04" ? listEntries(name, bytes) : [];
  if (hasPassword(bytes, entries)) throw passwordProtected(name);
  checkUnpackedSize(name, entries);
  const paths = entries.map((entry) => partKey(entry.name));
  const found = Object.entries(PACKAGES).find(([top]) => paths.some((path) => path.startsWith(`${top}/`)));
  if (found && paths.includes("_rels/.rels")) return found[1];
  throw new Error(`${name} is not a Word, PowerPoint or Excel file, or it is damaged or encrypted.`);
}

function checkInstalled(part: OfficePart): void {
  if (missingOfficeParts().includes(part))
    throw new Error(
      `This needs LibreOffice (the package libreoffice-${part}), which is not installed. Go on with the Office file, and say in your summary what the host must install.`,
    );
}

/** An Office file as a PDF that carries its fonts. Call inside a job, with that job's folder. */
export async function toPdf(name: string, bytes: Buffer, folder: string, settings: Setting[] = []): Promise<Buffer> {
  const { from, part } = officeFormatOf(name, bytes);
  checkInstalled(part);
  const [pdf, hasFont] = await Promise.all([
    convertOffice(bytes, { from, to: "pdf", settings }, folder),
    hasChineseFont(),
  ]);
  if (!pdf) throw unopened(name, "PDF");
  if (!hasFont && hasChinese(await read(name, bytes, folder)))
    throw new Error(
      "Its Chinese would come out as empty boxes, because no Chinese font is installed (the package fonts-noto-cjk). Go on with the Office file, and say in your summary what the host must install.",
    );
  return pdf;
}
