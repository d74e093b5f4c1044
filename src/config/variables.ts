import type { Environment } from "./environment.ts";

/** An entry of a role's `env`: it has a value of its own, or takes that of the variable `from`. */
export function parseVariable(entry: string): { name: string; from?: string; value?: string } {
  const [, name = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(entry) ?? [];
  const from = value === undefined ? name : /^\$(\w+)$/.exec(value)?.[1];
  return from === undefined ? { name, value } : { name, from };
}

/** Whether the variable would let an outside program act as the bot. A provider's key would not, so a role may pass it on. */
export function isBotsOwn(name: string): boolean {
  return /^(?:FEISHU|LARKCREW)_(?:\w*(?:SECRET|KEY|TOKEN)|QUEUE_URL)$/i.test(name);
}

/** The values for a role's `env` entries. An entry whose variable is not set is left out. */
export function variablesOf(entries: string[], env: Environment): Record<string, string> {
  return Object.fromEntries(
    entries
      .map(parseVariable)
      .flatMap(({ name, from, value = env[from ?? ""] }) => (value === undefined ? [] : [[name, value]])),
  );
}
