import { shorten } from "../../base/text/shorten.ts";

/** The formatting that changes what text means. */
export interface Look {
  isStruck?: boolean;
  isHidden?: boolean;
  shift?: "sup" | "sub";
  address?: string;
}

export type Run = Look & { text: string };

/** Text with its looks marked. Neighbours that look alike share one mark, since editors split runs anywhere. */
export function markedText(runs: Run[]): string {
  const joined: Run[] = [];
  for (const run of runs.filter(({ text }) => text)) {
    const last = joined.at(-1);
    if (last && marked({ ...last, text: "x" }) === marked({ ...run, text: "x" })) last.text += run.text;
    else joined.push({ ...run });
  }
  return joined.map(marked).join("");
}

function marked({ text, isStruck, isHidden, shift, address }: Run): string {
  if (!text.trim()) return text;
  const shifted = shift ? `<${shift}>${text}</${shift}>` : text;
  const struck = isStruck ? `~~${shifted}~~` : shifted;
  const linked = address ? `[${struck}](${address})` : struck;
  return isHidden ? `[Hidden: ${linked}]` : linked;
}

export const MERGED_LEFT = "[Same cell as left]";

/** A merged cell's later rows. The value is quoted and not repeated, so that nobody adds it up twice. */
export function mergedAbove(value: string | undefined): string {
  if (value === MERGED_LEFT || value?.startsWith("[Same cell as above")) return value;
  return value?.trim() ? `[Same cell as above: ${shorten(value, 60)}]` : "[Same cell as above]";
}
