import type { JSX } from "hono/jsx/jsx-runtime";
import type { Version } from "../../board/review/versions.ts";
import { queriesBehind } from "../../crew/hand-in/queries.ts";
import { Markdown } from "./markdown.tsx";
import type { Scene } from "./parts.tsx";

const LISTED = 50;

/** How a version's figures were computed. */
export function Queries({ viewer, hide, version }: Scene & { version: Version }): JSX.Element | null {
  const queries = queriesBehind(viewer.runtime.board, version).filter(({ sql }) => sql);
  if (queries.length === 0) return null;
  return (
    <details class="earlier" id="queries">
      <summary>{viewer.text("queries.title", { count: queries.length })}</summary>
      {queries.length > LISTED && <p class="muted">{viewer.text("queries.latest", { count: LISTED })}</p>}
      <ul class="files">
        {queries.slice(-LISTED).map(({ tables, sql, savedAs, answer }) => (
          <li>
            <details open>
              <summary class="file">
                <b>
                  {hide.prose(
                    Object.entries(tables)
                      .map(([alias, file]) => `${alias} = ${file}`)
                      .join(", "),
                  )}
                </b>
                {savedAs && <small>{viewer.text("queries.saved", { name: savedAs })}</small>}
              </summary>
              <div class="preview">
                <pre>{hide.prose(sql ?? "")}</pre>
                <Markdown text={hide.prose(answer)} />
              </div>
            </details>
          </li>
        ))}
      </ul>
    </details>
  );
}
