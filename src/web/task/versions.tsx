import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { type HistoryEntry, versionHistoryOf } from "../../board/reports/version-history.ts";
import { findDelivery } from "../../board/review/deliveries.ts";
import { lastVerdictOnRound, lastVerdictOnVersion, type Round, type Verdict } from "../../board/review/rounds.ts";
import { approvalsOf, holdersOf, signingOf } from "../../board/review/stages.ts";
import { deliverables } from "../../board/review/versions.ts";
import { NotFound, taskPath, type Viewer } from "../viewer.ts";
import { Changes } from "./changes.tsx";
import { Files } from "./files.tsx";
import { Markdown } from "./markdown.tsx";
import { actorName, type Scene, Section, Tag, When } from "./parts.tsx";
import { Queries } from "./queries.tsx";

const ROUND_COLOURS = { open: "orange", approved: "green", rejected: "red", reopened: "red", superseded: "grey" };

const queryOf = ({ round, number }: HistoryEntry): [string, string] => [round ? "version" : "draft", String(number)];

export function Versions(scene: Scene): JSX.Element {
  const { viewer, task } = scene;
  const history = versionHistoryOf(viewer.runtime.board, task);
  const query = viewer.url.searchParams;
  const isAsked = (entry: HistoryEntry): boolean => query.get(queryOf(entry)[0]) === String(entry.number);
  const asked = history.findLast(isAsked);
  if (!asked && query.has("version")) throw new NotFound();
  const shown = asked ?? history.findLast(({ version }) => version.id === task.versionId) ?? history.at(-1);
  const tabs = shown && (
    <nav class="tabs" aria-label={viewer.text("task_page.versions")}>
      {history.map((entry) => (
        <a
          href={`${taskPath(task.id)}?${queryOf(entry).join("=")}#versions`}
          aria-current={entry === shown ? "true" : undefined}
        >
          {viewer.text(entry.round ? "task_page.version" : "task_page.draft", { number: entry.number })}
        </a>
      ))}
    </nav>
  );
  return (
    <Section id="versions" title={viewer.text("task_page.versions")} aside={tabs}>
      {shown ? <Shown {...scene} entry={shown} /> : <p class="muted">{viewer.text("task_page.no_versions")}</p>}
    </Section>
  );
}

function Shown({ entry, ...scene }: Scene & { entry: HistoryEntry }): JSX.Element {
  const { viewer, hide } = scene;
  const { round, version, revisions, restoredFrom } = entry;
  const author = (revisions.findLast(({ isReview }) => !isReview)?.version ?? version).author;
  const delivered = deliverables(version);
  const working = version.files.filter((file) => !delivered.includes(file));
  return (
    <div id={`edition-${queryOf(entry).join("-")}`} class="edition">
      <p class="byline">
        {round && <Standing viewer={viewer} round={round} />}
        {version.isVerbatim && (
          <Tag colour="turquoise">{viewer.text("task_page.own_version", { who: actorName(viewer, author) })}</Tag>
        )}
        {restoredFrom && <Tag colour="indigo">{viewer.text("task_page.restored", { number: restoredFrom })}</Tag>}
        {revisions.length > 0 && !version.isVerbatim && <span>{actorName(viewer, author)}</span>}
        <When viewer={viewer} at={round?.openedAt ?? version.createdAt} />
      </p>
      <Markdown text={hide.prose(version.message ?? version.summary)} />
      <Signatures {...scene} entry={entry} />
      <Changes {...scene} entry={entry} />
      {delivered.length > 0 && <Files {...scene} files={delivered} among={version} unfolded={3} />}
      <Queries {...scene} version={version} />
      {working.length > 0 && (
        <details class="earlier">
          <summary>{viewer.text("task_page.working_files", { count: working.length })}</summary>
          <Files {...scene} files={working} among={version} unfolded={0} />
        </details>
      )}
    </div>
  );
}

function Standing({ viewer, round }: { viewer: Viewer; round: Round }): JSX.Element {
  const { board } = viewer.runtime;
  const delivery = findDelivery(board, round.id)?.state;
  const isTweak = round.state === "rejected" && lastVerdictOnRound(board, round.id)?.isTweak;
  return (
    <>
      <Tag colour={isTweak ? "yellow" : ROUND_COLOURS[round.state]}>
        {viewer.text(`task_page.round.${isTweak ? "tweaked" : round.state}`)}
      </Tag>
      {delivery && (
        <Tag colour={delivery === "failed" ? "red" : "grey"}>{viewer.text(`task_page.delivery.${delivery}`)}</Tag>
      )}
    </>
  );
}

/** The reviewer agent's verdict, then people's, then those whose turn is still to come. */
function Signatures({ viewer, hide, entry: { round, version } }: Scene & { entry: HistoryEntry }): JSX.Element | null {
  const { board } = viewer.runtime;
  const last = round && lastVerdictOnRound(board, round.id);
  const verdicts = [
    lastVerdictOnVersion(board, version.id) ?? [],
    round ? approvalsOf(board, round.id) : [],
    last?.decision === "reject" ? last : [],
  ].flat();
  const progress = round?.state === "open" ? signingOf(board, round) : undefined;
  const stages = progress ? [progress.due, ...progress.later] : [];
  if (verdicts.length + stages.length === 0) return null;
  const kindOf = ({ decision, isTweak }: Verdict): "approval" | "tweak" | "rejection" =>
    decision === "approve" ? "approval" : isTweak ? "tweak" : "rejection";
  const marks = { approval: ["✓", "green"], tweak: ["✎", "yellow"], rejection: ["✕", "red"] };
  return (
    <ol class="signatures" aria-label={viewer.text("task_page.signatures")}>
      {verdicts.map((verdict) => {
        const [mark, colour] = marks[kindOf(verdict)];
        return (
          <li>
            <i data-ink={colour} data-paper={colour} aria-hidden="true">
              {mark}
            </i>
            <p>
              <b>{actorName(viewer, verdict.author)}</b> {viewer.text(`comment.${kindOf(verdict)}`)}{" "}
              {verdict.isOverrule && <Tag colour="orange">{viewer.text("task_page.overruled")}</Tag>}{" "}
              <span class="muted">{oneLine(hide.prose(verdict.reason), 200)}</span>
            </p>
            <When viewer={viewer} at={verdict.createdAt} />
          </li>
        );
      })}
      {stages.map((seats, at) => (
        <li>
          <i class="due" aria-hidden="true" />
          <p>
            <b>
              {holdersOf(seats)
                .map((id) => viewer.who(id))
                .join(" / ") || viewer.text("task_page.anyone")}
            </b>{" "}
            {viewer.text(at === 0 ? "task_page.due" : "task_page.later")}
          </p>
        </li>
      ))}
    </ol>
  );
}
