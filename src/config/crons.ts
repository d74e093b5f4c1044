import cron from "node-cron";
import { Refusal } from "../base/refusal.ts";
import type { Config } from "./schema.ts";

/** Cron lines are checked here and not in the schema, so that only the commands that run them load node-cron. */
export function checkCrons({ plans, workspace }: Config): void {
  const crons = { "plans.resume_cron": plans.resume_cron, "workspace.gc_cron": workspace.gc_cron };
  for (const [key, value] of Object.entries(crons))
    if (!cron.validate(value)) throw new Refusal("bad_cron", { key, value });
}
