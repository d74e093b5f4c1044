import type { Settings } from "../../config/settings.ts";
import type { Main } from "../command.ts";
import { type CommandSyntax, SYNTAX } from "../syntax.ts";

interface TopCommand extends CommandSyntax {
  /** Each command loads only its own code, so that scripts calling `kanban` do not pay for the server's. */
  load: () => Promise<{ main: Main }>;
}

/** A command that opens the home by itself, and so works while the settings or the database are broken. */
interface RepairCommand extends CommandSyntax {
  loadRepair: () => Promise<{ main: (settings: Settings, argv: string[]) => Promise<number> }>;
}

export const COMMANDS: (TopCommand | RepairCommand)[] = [
  { ...SYNTAX.setup, loadRepair: () => import("./setup.ts") },
  { ...SYNTAX.doctor, loadRepair: () => import("./doctor.ts") },
  { ...SYNTAX.serve, load: () => import("./serve.ts") },
  { ...SYNTAX.kanban, load: () => import("./kanban.ts") },
  { ...SYNTAX.plan, load: () => import("./plan.ts") },
  { ...SYNTAX.sendMessage, load: () => import("./send-message.ts") },
  { ...SYNTAX.outbox, load: () => import("./outbox.ts") },
  { ...SYNTAX.web, load: () => import("./web.ts") },
  { ...SYNTAX.worker, load: () => import("./worker.ts") },
  { ...SYNTAX.mcp, load: () => import("./mcp.ts") },
  { ...SYNTAX.backup, loadRepair: () => import("./backup.ts") },
  { ...SYNTAX.restore, loadRepair: () => import("./restore.ts") },
  { ...SYNTAX.import, load: () => import("./import.ts") },
  { ...SYNTAX.adminCode, load: () => import("./admin-code.ts") },
];
