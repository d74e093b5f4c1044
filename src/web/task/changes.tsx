import type { JSX } from "hono/jsx/jsx-runtime";
import { shorten } from "../../base/text/shorten.ts";
import type { HistoryEntry } from "../../board/reports/version-history.ts";
import { versionsOf } from "../../board/review/versions.ts";
import { changedFiles, compareFiles, type FilePair } from "../../documents/compare/compare.ts";
import { wordDiffJob } from "../../documents/compare/word-diff.job.ts";
import type { Piece } from "../../documents/compare/word-diff.ts";
import type { StoredFile } from "../../store/files.ts";
import { addressWith } from "../board/query.ts";
import { filePath } from "./contents.ts";
import { kindOf } from "./file-kinds.ts";
import { memo } from "./memo.ts";
import { actorName, type Scene, Tag } from "./parts.tsx";

/** Of one hand's files. The rest are a page further on. */
const FILES_PER_PAGE = 20;
const PIECES_SHOWN = 1500;
const PIECE_CHARS = 4000;
const diffs = memo<Promise<Piece[] | undefined>>(16 * 2 ** 20);

/** Each hand's changes under its own name, so that the reviewer agent's are never taken for the author's. */
export function Changes({ entry, ...scene }: Scene & { entry: HistoryEntry }): JSX.Element {
  const { viewer } = scene;
  const hands = entry.revisions.map(({ version, before, isReview }) => ({
    id: String(version.id),
    by: isReview ? "reviewer" : "author",
    title: viewer.text(isReview ? "task_page.reviewers_edits" : "task_page.authors_edits", {
      who: actorName(viewer, version.author),
    }),
    pairs: before ? changedFiles(before, version.files) : [],
  }));
  if (entry.replaced) {
    const pairs = changedFiles(entry.replaced, entry.version.files);
    hands.unshift({ id: "restored", by: "restoring", title: viewer.text("task_page.restorings_edits"), pairs });
  }
  const [pagedId, page] = (viewer.url.searchParams.get("changes") ?? "").split(".");
  return (
    <>
      {hands.map(({ id, by, title, pairs }) => {
        if (pairs.length === 0) return null;
        const pages = Math.ceil(pairs.length / FILES_PER_PAGE);
        const at = id === pagedId && Number(page) < pages ? Math.max(Math.floor(Number(page)), 0) : 0;
        const [from, to] = [at * FILES_PER_PAGE, Math.min((at + 1) * FILES_PER_PAGE, pairs.length)];
        const onward = `${addressWith(viewer, { changes: `${id}.${(at + 1) % pages}` })}#changes-${id}`;
        return (
          <details id={`changes-${id}`} class={`changes by-${by}`} open>
            <summary>{title}</summary>
            {pairs.slice(from, to).map((pair) => (
              <FileChange {...scene} pair={pair} />
            ))}
            {pages > 1 && (
              <div class="change">
                <p class="muted">{viewer.text("task_page.files_shown", { from: from + 1, to, count: pairs.length })}</p>
                <a href={onward}>{viewer.text(to < pairs.length ? "board_page.older" : "board_page.newest")}</a>
              </div>
            )}
          </details>
        );
      })}
    </>
  );
}

async function FileChange({ pair: { old, now }, ...scene }: Scene & { pair: FilePair }): Promise<Awaited<JSX.Element>> {
  const { viewer } = scene;
  const isPicture = now && kindOf(now) === "picture";
  const pieces = old && now && !isPicture ? await compare(scene, old, now) : undefined;
  const how = !old ? "added" : !now ? "removed" : pieces ? "same_words" : isPicture ? "redrawn" : "changed";
  const colour = !old ? "green" : !now ? "red" : "grey";
  const isCut = pieces?.some(({ text }, at) => at >= PIECES_SHOWN || text.length > PIECE_CHARS);
  return (
    <div class="change">
      <p class="muted">
        {[...new Set([old?.name, now?.name])].filter(Boolean).join(" → ")}{" "}
        {!pieces?.length && <Tag colour={colour}>{viewer.text(`task_page.file.${how}`)}</Tag>}
      </p>
      {old && isPicture && <Pictures {...scene} old={old} now={now} />}
      {pieces?.[0] && <div class="diff">{pieces.slice(0, PIECES_SHOWN).map(drawPiece)}</div>}
      {isCut && <p class="muted">{viewer.text("task_page.cut")}</p>}
    </div>
  );
}

function Pictures({ viewer, task, old, now }: Scene & Required<FilePair>): JSX.Element | null {
  // The reviewer may have edited a parent's picture, which this task's addresses do not reach.
  const isOwn = versionsOf(viewer.runtime.board, task.id).some(({ files }) =>
    files.some(({ hash }) => hash === old.hash),
  );
  if (!isOwn) return null;
  return (
    <div class="before-after">
      <img src={filePath(task.id, old, "preview")} alt={viewer.text("task_page.before")} loading="lazy" />
      <span aria-hidden="true">→</span>
      <img src={filePath(task.id, now, "preview")} alt={viewer.text("task_page.after")} loading="lazy" />
    </div>
  );
}

function compare({ viewer, task, hide }: Scene, old: StoredFile, now: StoredFile): Promise<Piece[] | undefined> {
  const key = [old.hash, now.hash, viewer.isAdmin, task.id].join();
  return diffs(key, Math.min(old.size + now.size, 2 ** 18) + 500, () =>
    compareFiles(viewer.runtime.home.objects, [old, now], { chat: task.chatId }, ([before, after], caller) =>
      wordDiffJob([hide.prose(before), hide.prose(after)], caller),
    ),
  );
}

function drawPiece({ kind, text }: Piece): JSX.Element | string {
  if (kind === "skipped") return <span class="skipped">⋯</span>;
  if (kind === "same") return text;
  return kind === "added" ? <ins>{shorten(text, PIECE_CHARS)}</ins> : <del>{shorten(text, PIECE_CHARS)}</del>;
}
