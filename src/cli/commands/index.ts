import type { Syntax } from "../../base/arguments.ts";
import type { MessageKey } from "../../base/text/locale.ts";
import type { Settings } from "../../runtime.ts";
import type { Main } from "../command.ts";

type CommandName<Key> = Key extends `command.${infer Name}` ? Name : never;

export interface TopCommand extends Syntax {
  name: CommandName<MessageKey>;
  /** Each command loads only its own code, so that scripts calling `kanban` do not pay for the server's. */
  load: () => Promise<{ main: Main }>;
}

/** Opens the home by itself, so it works while the settings or the database are broken. */
export interface RepairCommand extends Omit<TopCommand, "load"> {
  loadRepair: () => Promise<{ main: (settings: Settings, argv: string[]) => Promise<number> }>;
}

export const SETUP: RepairCommand = { name: "setup", loadRepair: () => import("./setup.ts") };
export const DOCTOR: RepairCommand = { name: "doctor", flags: { json: "" }, loadRepair: () => import("./doctor.ts") };
export const BACKUP: RepairCommand = {
  name: "backup",
  operands: "[FOLDER]",
  flags: { list: "", daily: "KEEP" },
  loadRepair: () => import("./backup.ts"),
};
export const RESTORE: RepairCommand = {
  name: "restore",
  operands: "[FOLDER]",
  loadRepair: () => import("./restore.ts"),
};
export const SERVE: TopCommand = { name: "serve", load: () => import("./serve.ts") };
export const KANBAN: TopCommand = { name: "kanban", operands: "VERB ...", load: () => import("./kanban.ts") };
export const PLAN: TopCommand = { name: "plan", operands: "VERB ...", load: () => import("./plan.ts") };
export const ADMIN_CODE: TopCommand = { name: "admin-code", load: () => import("./admin-code.ts") };
export const SEND_MESSAGE: TopCommand = {
  name: "send-message",
  operands: "[TEXT...]",
  flags: { chat: "ID", file: "FILE...", wait: "SECONDS" },
  load: () => import("./send-message.ts"),
};

export const OUTBOX: TopCommand = {
  name: "outbox",
  operands: "[list|resend|drop] [ID...]",
  flags: { all: "", json: "", wait: "SECONDS" },
  load: () => import("./outbox.ts"),
};

export const WORKER: TopCommand = {
  name: "worker",
  flags: { roles: "ROLES", server: "URL", concurrency: "N" },
  load: () => import("./worker.ts"),
};
export const WEB: TopCommand = { name: "web", flags: { hours: "N", reset: "" }, load: () => import("./web.ts") };
export const MCP: TopCommand = { name: "mcp", flags: { chat: "ID" }, load: () => import("./mcp.ts") };

export const IMPORT: TopCommand = {
  name: "import",
  operands: "hermes PATH",
  flags: { json: "" },
  load: () => import("./import.ts"),
};

export const COMMANDS: (TopCommand | RepairCommand)[] = [
  SETUP,
  DOCTOR,
  SERVE,
  KANBAN,
  PLAN,
  SEND_MESSAGE,
  OUTBOX,
  WEB,
  WORKER,
  MCP,
  BACKUP,
  RESTORE,
  IMPORT,
  ADMIN_CODE,
];
