import type { JSX } from "hono/jsx/jsx-runtime";
import { shorten } from "../../base/text/shorten.ts";
import type { VersionChange } from "../../board/reports/version-history.ts";
import type { StoredFile } from "../../store/files.ts";
import { memo } from "./bounds.ts";
import { kindOf, textIn } from "./contents.ts";
import { actorName, type Scene, Tag } from "./parts.tsx";
import { type Piece, wordDiff } from "./word-diff.ts";

const COMPARED_PER_PAGE = 8;
const FILES_PER_REVISION = 40;
const PIECES_SHOWN = 1500;
const PIECE_CHARS = 4000;
const diffs = memo<Piece[] | undefined>(16 * 2 ** 20);

type Pair = { name: string; old?: StoredFile; now?: StoredFile };

/** Each hand's changes under its own name, so that the reviewer agent's are never taken for the author's. */
export function Changes({ revisions, ...scene }: Scene & { revisions: VersionChange[] }): JSX.Element {
  const { viewer } = scene;
  const changed = revisions.map((revision) => ({ ...revision, pairs: pairsOf(revision) }));
  const compared = changed
    .toReversed()
    .flatMap(({ pairs }) => pairs.filter(({ old, now }) => old && now && /markdown|page|other/.test(kindOf(now))))
    .slice(0, COMPARED_PER_PAGE);
  return (
    <>
      {changed
        .filter(({ pairs }) => pairs.length > 0)
        .map(({ version, isReview, pairs }) => (
          <details id={`changes-${version.id}`} class={`changes ${isReview ? "by-reviewer" : "by-author"}`} open>
            <summary>
              {viewer.text(isReview ? "task_page.reviewers_edits" : "task_page.authors_edits", {
                who: actorName(viewer, version.author),
              })}
            </summary>
            {pairs.slice(0, FILES_PER_REVISION).map((pair) => (
              <FileChange {...scene} pair={pair} isCompared={compared.includes(pair)} />
            ))}
            {pairs.length > FILES_PER_REVISION && (
              <p class="muted">{viewer.text("task_page.more", { count: pairs.length - FILES_PER_REVISION })}</p>
            )}
          </details>
        ))}
    </>
  );
}

function pairsOf({ before, version }: VersionChange): Pair[] {
  if (!before) return [];
  const pairs = new Map<string, Pair>(version.files.map((now) => [now.name, { name: now.name, now }]));
  for (const old of before) pairs.set(old.name, { ...pairs.get(old.name), name: old.name, old });
  return [...pairs.values()].filter(({ old, now }) => old?.hash !== now?.hash);
}

function FileChange({ pair, isCompared, ...scene }: Scene & { pair: Pair; isCompared: boolean }): JSX.Element {
  const { name, old, now } = pair;
  const pieces = isCompared && old && now ? compare(scene, old, now) : undefined;
  const [how, colour] = old
    ? now
      ? (["changed", "grey"] as const)
      : (["removed", "red"] as const)
    : (["added", "green"] as const);
  return (
    <div class="change">
      <p class="muted">
        {name} {!pieces && <Tag colour={colour}>{scene.viewer.text(`task_page.file.${how}`)}</Tag>}
      </p>
      {pieces && <div class="diff">{pieces.slice(0, PIECES_SHOWN).map(drawPiece)}</div>}
      {pieces && pieces.length > PIECES_SHOWN && <p class="muted">{scene.viewer.text("task_page.cut")}</p>}
    </div>
  );
}

function compare({ viewer, task, hide }: Scene, old: StoredFile, now: StoredFile): Piece[] | undefined {
  const key = [old.hash, now.hash, viewer.isAdmin, task.id].join();
  return diffs(key, Math.min(old.size + now.size, 2 ** 20) + 500, () => {
    const [before, after] = [textIn(viewer, old), textIn(viewer, now)];
    return before === undefined || after === undefined ? undefined : wordDiff(hide.prose(before), hide.prose(after));
  });
}

function drawPiece({ kind, text }: Piece): JSX.Element | string {
  if (kind === "skipped") return <span class="skipped">⋯</span>;
  if (kind === "same") return text;
  return kind === "added" ? <ins>{shorten(text, PIECE_CHARS)}</ins> : <del>{shorten(text, PIECE_CHARS)}</del>;
}
