import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plan } from "../../board/requests.ts";
import type { Runtime } from "../../runtime.ts";

/** Takes the next number as DWP does. The name ends in the plan's id, since a Chinese title gives it no words. */
export function takeFolderName({ home }: Runtime, plan: Plan): string {
  mkdirSync(home.plans, { recursive: true });
  const ignore = join(home.plans, "..", ".gitignore");
  if (!existsSync(ignore)) writeFileSync(ignore, "*\n");
  const counter = join(home.plans, ".next-plan-id");
  const stored = existsSync(counter) ? Number(/^\d{1,9}$/.exec(readFileSync(counter, "utf8").trim())?.[0] ?? 1) : 1;
  const number = readdirSync(home.plans).reduce(
    (next, name) => Math.max(next, Number(/^PLAN_(\d{3,9})_/.exec(name)?.[1] ?? 0) + 1),
    stored,
  );
  writeFileSync(counter, `${number + 1}\n`);
  const words = wordsOf(plan.title) ?? wordsOf(plan.flow ?? "") ?? ["plan"];
  return ["PLAN", String(number).padStart(3, "0"), ...words, `p${plan.id}`].join("_");
}

function wordsOf(text: string): string[] | undefined {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.match(/[a-z0-9]{1,20}/g)?.slice(0, 4);
}
