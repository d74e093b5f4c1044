import { shorten } from "../../base/text/shorten.ts";
import type { Store } from "../../store/store.ts";
import type { Piece } from "./word-diff.ts";

/** One change with a few words on either side. A line that was added has no `before`, and one that was removed no `after`. */
export interface ChangedPassage {
  before: string;
  after: string;
}

/** The first few of `count`. */
export interface Comparison {
  passages: ChangedPassage[];
  count: number;
}

type Pair = [before: { hash: string }, after: { hash: string }];

const KEPT = 40;
const CONTEXT = 24;
const LONGEST = 400;

export function changedPassages(pieces: Piece[]): ChangedPassage[] {
  const found: ChangedPassage[] = [];
  let open: ChangedPassage | undefined;
  let lead = "";
  const close = (tail: string): void => {
    const [befores = [], afters = []] = [open?.before, open?.after].map((text) =>
      text === undefined ? [] : (text + tail).split("\n").filter((line) => /[^\s|:-]/.test(line)),
    );
    const [olds, news] = [
      befores.filter((line) => !afters.includes(line)),
      afters.filter((line) => !befores.includes(line)),
    ];
    for (let at = 0; at < Math.max(olds.length, news.length); at++)
      found.push({ before: olds[at] ?? "", after: news[at] ?? "" });
    open = undefined;
  };
  for (const { kind, text } of pieces) {
    if (kind === "added" || kind === "removed") {
      open ??= { before: lead, after: lead };
      open[kind === "added" ? "after" : "before"] += text;
    } else if (open && kind === "same" && text.length <= CONTEXT && !text.includes("\n")) {
      open = { before: open.before + text, after: open.after + text };
    } else {
      const [first = "", last = ""] = [text.split("\n")[0], text.split("\n").at(-1)].map((line) => [...(line ?? "")]);
      const isLineOver = [open?.before, open?.after].every((side) => !side || side.endsWith("\n"));
      close(isLineOver ? "" : [...first].slice(0, CONTEXT).join("") + (first.length > CONTEXT ? "…" : ""));
      // A row is known by its first cells.
      const kept = last[0] === "|" ? last.length : CONTEXT;
      lead = (last.length > kept ? "…" : "") + [...last].slice(-kept).join("");
    }
  }
  close("");
  return found;
}

export function saveComparison(store: Store, [before, after]: Pair, all: ChangedPassage[]): void {
  const kept = all
    .slice(0, KEPT)
    .map((each) => ({ before: shorten(each.before, LONGEST), after: shorten(each.after, LONGEST) }));
  const sql = "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?)";
  store.run(sql, before.hash, after.hash, JSON.stringify(kept), all.length);
}

export function findComparison(store: Store, [before, after]: Pair): Comparison | undefined {
  const sql = "SELECT passages_json, count FROM comparisons WHERE before_hash = ? AND after_hash = ?";
  return store.get(sql, before.hash, after.hash);
}
