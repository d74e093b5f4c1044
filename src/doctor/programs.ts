import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { phraseOf } from "../base/text/locale.ts";
import type { Role } from "../config/roles.ts";
import { parseVariable } from "../config/variables.ts";
import { findInstallation, type Machine } from "../crew/runners/external/installation.ts";
import { missingOfficeParts } from "../documents/programs/libreoffice.ts";
import { missingOcrPackages } from "../documents/programs/tesseract.ts";
import { type Finding, fail, guarded, note, ok } from "./finding.ts";

/** Looks for each role's program as a run would, without starting it. */
export async function checkPrograms(machine: Machine, roles: Role[]): Promise<Finding[]> {
  const outside = roles.filter(({ runner }) => runner !== "builtin");
  const findings = await Promise.all(
    outside.map((role) => guarded("program", "settings", () => checkProgram(machine, role))),
  );
  return findings.flat();
}

function checkProgram(machine: Machine, role: Role): Finding {
  try {
    const params = { role: role.id, path: findInstallation(role, machine).path };
    const names = role.env
      .flatMap((entry) => parseVariable(entry).from ?? [])
      .filter((name) => machine.env[name] === undefined);
    if (names.length > 0)
      return note("program", "program_unset", "program_unset", { ...params, names: names.join(", ") });
    return role.unsafe_host
      ? note("program", "program_unsafe", "program_unsafe", params)
      : ok("program", "program", params);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // With a queue, the program is needed on the workers and not here.
    const judge = role.remote && machine.config.queue.url ? note : fail;
    return { ...judge("program", "no_program", "settings", { role: role.id }), fix: phraseOf(error) };
  }
}

/** LibreOffice and Tesseract are optional, so a missing one is only a note. */
export async function checkConverters(): Promise<Finding[]> {
  const judge = (check: "office" | "ocr", missing: string[]): Finding =>
    missing.length === 0 ? ok(check, check) : note(check, `no_${check}`, "packages", { packages: missing.join(" ") });
  const folder = mkdtempSync(join(tmpdir(), "larkcrew-doctor-"));
  try {
    const ocr = await missingOcrPackages(folder).catch(() => ["tesseract-ocr"]);
    return [
      judge(
        "office",
        missingOfficeParts().map((part) => `libreoffice-${part}`),
      ),
      judge("ocr", ocr),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
