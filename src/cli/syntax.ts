import type { Syntax } from "../base/arguments.ts";
import type { MessageKey } from "../base/text/locale.ts";

type CommandName<Key> = Key extends `command.${infer Name}` ? Name : never;

/** How each command is typed. Kept apart from its code, so that help loads none of that. */
export const SYNTAX = {
  setup: { name: "setup" },
  doctor: { name: "doctor", flags: { json: "" } },
  serve: { name: "serve" },
  kanban: { name: "kanban", operands: "VERB ..." },
  plan: { name: "plan", operands: "VERB ..." },
  sendMessage: { name: "send-message", operands: "[TEXT...]", flags: { chat: "ID", file: "FILE...", wait: "SECONDS" } },
  outbox: { name: "outbox", operands: "[list|resend|drop] [ID...]", flags: { all: "", json: "", wait: "SECONDS" } },
  web: { name: "web", flags: { hours: "N", reset: "" } },
  worker: { name: "worker", flags: { roles: "ROLES", server: "URL", concurrency: "N" } },
  mcp: { name: "mcp", flags: { chat: "ID" } },
  backup: { name: "backup", operands: "[FOLDER]", flags: { list: "", daily: "KEEP" } },
  restore: { name: "restore", operands: "[FOLDER]" },
  import: { name: "import", operands: "hermes PATH", flags: { json: "" } },
  adminCode: { name: "admin-code" },
} satisfies Record<string, CommandSyntax>;

/** A command's name must have a summary in the locales. */
export interface CommandSyntax extends Syntax {
  name: CommandName<MessageKey>;
}
