import { Arguments } from "../../base/arguments.ts";
import { redactor } from "../../base/log.ts";
import type { Settings } from "../../config/settings.ts";
import { examine } from "../../doctor/examine.ts";
import { secretsOf } from "../../runtime.ts";
import { readDraft } from "../../setup/draft.ts";
import { print } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

const MARKS = { ok: "✓", note: "!", fail: "✗" };

export async function main(settings: Settings, argv: string[]): Promise<number> {
  const redact = redactor(secretsOf(readDraft(settings)));
  const isJson = new Arguments(SYNTAX.doctor, argv).has("json");
  const findings = await examine(settings);
  const locale = settings.locales.get();
  const checks = findings.map(({ check, status, message, fix }) => ({
    check,
    status,
    message: redact(locale.say(message)),
    fix: fix ? redact(locale.say(fix)) : null,
  }));
  const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
  const [failures, notes] = [count("fail"), count("note")];
  if (isJson) print(JSON.stringify({ ok: failures === 0, checks }, null, 2));
  else {
    for (const { check, status, message, fix } of checks) {
      const line = locale.text("doctor.line", { name: locale.text(`check.${check}`), message });
      print(`${MARKS[status]} ${line}${fix ? `\n    → ${fix}` : ""}`);
    }
    print(`\n${locale.text(failures > 0 ? "doctor.failed" : "doctor.passed", { failures, notes })}`);
  }
  return failures > 0 ? 1 : 0;
}
