import { explain } from "../base/text/locale.ts";
import { checkCrons } from "../config/crons.ts";
import { loadDefinitions } from "../config/definitions.ts";
import type { Definitions, Settings } from "../config/settings.ts";
import { calendarOf } from "../plans/pace.ts";
import { credentialsOf, openRuntime } from "../runtime.ts";
import { checkFeishu } from "./feishu.ts";
import { type Finding, fail, guarded, ok } from "./finding.ts";
import { checkHolidays } from "./holidays.ts";
import { checkDisk, checkEnvFile, checkFonts, checkSandbox } from "./machine.ts";
import { checkConverters, checkPrograms } from "./programs.ts";
import { checkDatabase, checkRecords } from "./records.ts";
import { checkModels, checkSearch } from "./services.ts";

/** A slow line may be given long timeouts for real work; a check should not wait them out. */
const FEISHU_MS = 15_000;

/** Runs every check that the state of the home allows. Takes no lock, so it can run beside `serve`. */
export async function examine(settings: Settings): Promise<Finding[]> {
  const { home, locales } = settings;
  const { definitions, finding } = await checkSettings(settings);
  // These block the thread, so they go before any call's clock starts.
  const database = checkDatabase(home, locales.get());
  const machine = [
    ...(definitions ? [checkSandbox(definitions.config)] : []),
    ...(await guarded("fonts", "fonts", checkFonts)),
    ...(await guarded("office", "disk", checkConverters)),
    ...(await guarded("disk", "disk", () => checkDisk(home))),
    database,
  ];
  if (!definitions) return [finding, ...machine];

  const { config, roles } = definitions;
  const app = credentialsOf(config);
  const hasRecords = app.appId !== "" && database.status === "ok";
  const rest = await Promise.all([
    guarded("settings", "disk", () => checkEnvFile(home)),
    checkFeishu({ ...app, timeoutMs: Math.min(app.timeoutMs, FEISHU_MS) }, locales.get()),
    hasRecords ? guarded("database", "database", () => readRecords(settings)) : [],
    checkModels(config, roles),
    checkSearch(config),
    checkPrograms({ ...settings, config }, roles),
  ]);
  return [finding, ...rest.flat(), checkHolidays(home, calendarOf(config), Date.now()), ...machine];
}

async function checkSettings(settings: Settings): Promise<{ finding: Finding; definitions?: Definitions }> {
  try {
    const definitions = await loadDefinitions(settings);
    checkCrons(definitions.config);
    return { definitions, finding: ok("settings", "settings", { path: settings.home.root }) };
  } catch (error) {
    const text = explain(error, settings.locales.get());
    return { finding: fail("settings", "error", "settings", { error: text }) };
  }
}

async function readRecords(settings: Settings): Promise<Finding[]> {
  const { board, config } = await openRuntime(settings);
  try {
    return checkRecords(board, config);
  } finally {
    board.store.close();
  }
}
