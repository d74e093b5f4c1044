import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram, runConverter } from "../../pool/converter.ts";

/** Linux distributions package each of these apart, as `libreoffice-writer` and so on. */
export const OFFICE_PARTS = ["writer", "calc", "impress"] as const;
export type OfficePart = (typeof OFFICE_PARTS)[number];

/** No macros, and no refreshing of links to other files. Writer's "never" is 2 and Calc's is 1. */
const SETTINGS = [
  ["Common/Security/Scripting", "DisableMacrosExecution", "true"],
  ["Common/Security/Scripting", "MacroSecurityLevel", "3"],
  ["Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"],
  ["Writer/Content/Update", "Link", "2"],
  ["Calc/Content/Update", "Link", "1"],
].map(
  ([path, name, value]) =>
    `<item oor:path="/org.openoffice.Office.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`,
);
const PROFILE = {
  "office/user/registrymodifications.xcu": `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${SETTINGS.join("")}</oor:items>`,
};

export function missingOfficeParts(): OfficePart[] {
  const program = findProgram("soffice");
  if (!program) return [...OFFICE_PARTS];
  const missing = OFFICE_PARTS.filter((part) => !existsSync(join(dirname(realpathSync(program)), `s${part}`)));
  // An installation with no launchers beside the program, as on macOS, comes whole.
  return missing.length === OFFICE_PARTS.length ? [] : missing;
}

/** Call inside a job. `from` and `to` are extensions. `undefined` if LibreOffice cannot open the file. */
export async function convertOffice(
  bytes: Uint8Array,
  { from, to }: { from: string; to: string },
  folder: string,
): Promise<Buffer | undefined> {
  const input = `in/file.${from}`;
  const args = ["-env:UserInstallation=$SYSUSERHOME/office", "--headless", "--norestore", "--convert-to", to, input];
  const { files } = await runConverter(
    { program: "soffice", args, files: { [input]: bytes }, profile: PROFILE },
    folder,
  );
  return files[`file.${to}`];
}
