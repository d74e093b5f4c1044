import type { Board } from "../../board/board.ts";
import { withOriginals } from "../../board/review/originals.ts";
import { earlierHashes } from "../../board/review/renders.ts";
import { roundsOf } from "../../board/review/rounds.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { changedFiles } from "../../documents/compare/compare.ts";
import { findComparison, isMarkedUp } from "../../documents/compare/records.ts";
import type { StoredFile } from "../../store/files.ts";
import type { LaidFile } from "../workspace/layout.ts";
import { suppliedAmong } from "../workspace/supplied.ts";
import type { Section } from "./surroundings.ts";

// What a brief says when the folder holds Word files or decks that must be changed in place.

const HOW_TO: [RegExp, string][] = [
  [
    /\.(docx|pptx)$/i,
    `To change or fill in a person's file, use edit_file on it; never make it anew. Quote \`old\` as read_file shows it. New words take the old ones' look.
- A line is a paragraph: to add one, repeat its neighbour in \`new\` with the new line. An empty \`new\` removes.
- Table rows go the same way, as | a | b |, and so are empty cells filled.
- nth picks one of several matches, and 0 all. save_as keeps the original, as for a template.`,
  ],
  [
    /\.docx$/i,
    `- Tick a box by changing ☐ to ☑. \`comment\` puts a Word comment on \`old\`, with or without \`new\`.
- A contract gets tracked changes. Pass track: false to fill in a blank one, and true to track another file.
- For a clean copy, pass clean: true, which needs no \`old\`. It accepts all tracked changes and removes the comments.`,
  ],
  [
    /\.pptx$/i,
    `- With \`old\` "## Slide 3": an empty \`new\` removes the slide, "## Slide 3\\n## Slide: Title\\nA line" adds one after it, and "## Slide 3\\n## Slide 5 (copy)" adds a copy of slide 5. Look at the pages afterwards.`,
  ],
];

export function documentSections(board: Board, task: Task, laid: readonly LaidFile[], isReview: boolean): Section[] {
  if (task.kind === "planner" || !laid.some(({ name }) => /\.(docx|pptx|xlsx)$/i.test(name))) return [];
  const names = [...suppliedAmong(board, task, laid), ...laid.flatMap(({ name, source }) => (source ? name : []))];
  return [
    ["Editing in place", HOW_TO.flatMap(([kind, text]) => (names.some((name) => kind.test(name)) ? text : []))],
    ["Words changed in place, as compared by code", isReview ? changeLines(board, task, laid) : []],
  ];
}

function changeLines(board: Board, task: Task, laid: readonly LaidFile[]): string[] {
  const work = laid.filter(({ isWork }) => isWork);
  const originals = new Map(withOriginals(board, task.requestId, work).map(([original, file]) => [file, original]));
  const seen = (roundsOf(board, task.requestId).at(-1)?.files ?? []).map((file) => ({ ...file, name: file.path }));
  const replaced = new Map(changedFiles(seen, work).map(({ old, now }) => [now, old]));
  return work.flatMap((file) => {
    const since = (before: StoredFile | undefined, what: string): string[] => {
      const comparison = before && findComparison(board.store, [before, file]);
      if (!comparison) return [];
      return [
        `${file.name}, ${comparison.count} change(s) since ${what}:`,
        ...comparison.passages.map(
          ({ place, before, after }) =>
            `- ${before || "(added)"} → ${after || "(removed)"}${place ? ` (under ${place})` : ""}`,
        ),
      ];
    };
    const last = replaced.get(file);
    // A person's own copy may lack changes that were approved, so it is held against both.
    const goesOn = earlierHashes(board, file.hash).some((hash) => seen.some((each) => each.hash === hash));
    return [
      ...since(last, `the last version${last?.name === file.name ? "" : `, ${last?.name}`}`),
      ...(goesOn ? [] : since(originals.get(file), "the original")),
      ...(isMarkedUp(board.store, file) ? [`${file.name} holds tracked changes or comments.`] : []),
    ];
  });
}
