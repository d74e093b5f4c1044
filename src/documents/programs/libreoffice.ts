import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Conversion, findProgram, runConverter } from "../../pool/converter.ts";

/** Linux distributions package each of these apart, as `libreoffice-writer` and so on. */
export const OFFICE_PARTS = ["writer", "calc", "impress"] as const;
export type OfficePart = (typeof OFFICE_PARTS)[number];

/** A path under `org.openoffice`, a name and a value. */
export type Setting = [path: string, name: string, value: string];

/** No macros, and no refreshing of links to other files. Writer's "never" is 2 and Calc's is 1. */
const SETTINGS: Setting[] = [
  ["Office.Common/Security/Scripting", "DisableMacrosExecution", "true"],
  ["Office.Common/Security/Scripting", "MacroSecurityLevel", "3"],
  ["Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"],
  ["Office.Writer/Content/Update", "Link", "2"],
  ["Office.Calc/Content/Update", "Link", "1"],
  // Unless its profile has seen this version or a later one, LibreOffice tests its own graphics at every start.
  ["Setup/Product", "ooSetupLastVersion", "99.9"],
];

function profileWith(settings: Setting[]): Conversion["profile"] {
  const items = settings.map(
    ([path, name, value]) =>
      `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`,
  );
  return {
    "office/user/registrymodifications.xcu": `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join("")}</oor:items>`,
  };
}

export function missingOfficeParts(): OfficePart[] {
  const program = findProgram("soffice");
  if (!program) return [...OFFICE_PARTS];
  const missing = OFFICE_PARTS.filter((part) => !existsSync(join(dirname(realpathSync(program)), `s${part}`)));
  // An installation with no launchers beside the program, as on macOS, comes whole.
  return missing.length === OFFICE_PARTS.length ? [] : missing;
}

interface Order extends Pick<Conversion, "confinement"> {
  /** Extensions. */
  from: string;
  to: string;
  settings?: Setting[];
}

/** Call inside a job. `undefined` if LibreOffice cannot open the file. */
export async function convertOffice(
  bytes: Uint8Array,
  { from, to, settings = [], confinement }: Order,
  folder: string,
): Promise<Buffer | undefined> {
  const input = `in/file.${from}`;
  const args = ["-env:UserInstallation=$SYSUSERHOME/office", "--headless", "--norestore", "--convert-to", to, input];
  const { files } = await runConverter(
    {
      program: "soffice",
      args,
      files: { [input]: bytes },
      profile: profileWith([...SETTINGS, ...settings]),
      confinement,
    },
    folder,
  );
  return files[`file.${to}`];
}
