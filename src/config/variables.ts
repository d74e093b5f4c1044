import type { Environment } from "./environment.ts";

/** An entry of a role's `env`: it has a value of its own, or takes that of the variable `from`. */
export function parseVariable(entry: string): { name: string; from?: string; value?: string } {
  const [, name = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(entry) ?? [];
  const from = value === undefined ? name : /^\$(\w+)$/.exec(value)?.[1];
  return from === undefined ? { name, value } : { name, from };
}

/** With one of these a program could speak as the bot. A provider's key, such as OPENAI_API_KEY, is the admin's to share. */
export function isBotsOwn(name: string): boolean {
  return /^(?:FEISHU|LARKCREW)_(?:\w*(?:SECRET|KEY|TOKEN)|QUEUE_URL)$/i.test(name);
}

/** Those that are not set are left out. */
export function variablesOf(entries: string[], env: Environment): Record<string, string> {
  return Object.fromEntries(
    entries
      .map(parseVariable)
      .flatMap(({ name, from, value = env[from ?? ""] }) => (value === undefined ? [] : [[name, value]])),
  );
}
