import type { Locale } from "../base/text/locale.ts";
import { oneLine } from "../base/text/shorten.ts";
import { taskRef } from "../board/ids.ts";
import type { Memory } from "./index.ts";

const CHARS_PER_PART = 300;

export function ruleRef(id: number): string {
  return `R${id}`;
}

/** A record or a rule in a few lines, for people and agents alike. */
export function memoryText(memory: Memory, locale: Locale): string {
  if (memory.file) return `${ruleRef(memory.id)} 📎 ${memory.file.name} ${memory.text}`.trim();
  if (memory.kind === "rule") return `${ruleRef(memory.id)} ${memory.text}`;
  const parts = [
    ["memory.rejections", memory.rejections],
    ["memory.failed", memory.failed],
    ["memory.tried", memory.tried],
    ["memory.worked", [memory.worked]],
  ] as const;
  const lines = parts
    .filter(([, texts]) => texts.some(Boolean))
    .map(([key, texts]) => `  ${locale.text(key, { text: oneLine(texts.join(" | "), CHARS_PER_PART) })}`);
  return [
    locale.text("memory.record", {
      task: taskRef(memory.taskId ?? 0),
      title: oneLine(memory.title, 60),
      status: memory.status ?? "",
    }),
    ...lines,
  ].join("\n");
}
