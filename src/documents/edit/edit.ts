import { errorText, oneLine, shorten } from "../../base/text/shorten.ts";
import { cleanText } from "../make/text.ts";
import { EditablePackage } from "../office/package.ts";
import type { XmlElement } from "../office/xml.ts";
import { oldFormatOf } from "../read/old-formats.ts";
import { damaged, Unreadable, unknownBinary } from "../read/problems.ts";
import { SlideEditor } from "./slides/editor.ts";
import { changesSlides, replaceSlides } from "./slides/slides.ts";
import { CannotEdit, type Editor, own, type Story, textOf } from "./text/editor.ts";
import { type Found, findPassage, nearestLine, withSpacesOf } from "./text/find.ts";
import { unmarked } from "./text/marks.ts";
import { lineOf, replacePassage } from "./text/paragraphs.ts";
import { findRows, parseRows, replaceRows } from "./text/rows.ts";
import { runsBetween } from "./text/runs.ts";
import { addComment } from "./word/comments.ts";
import { type Signature, WordEditor } from "./word/editor.ts";
import { clearMarkup } from "./word/markup.ts";
import { watchTextBoxes } from "./word/stories.ts";
import { isOn } from "./word/tags.ts";

export interface Edit {
  /** Empty for `clean` alone. */
  old: string;
  /** Left out for a comment alone. */
  new?: string | null;
  /** Which occurrence, from 1. With 0, all of them. */
  nth?: number | null;
  track?: boolean | null;
  comment?: string | null;
  /** Accept all tracked changes and remove the comments first. */
  clean?: boolean | null;
  signature: Signature;
  /** Whether the file is a person's, and not the crew's own. */
  isSupplied?: boolean;
}

/** One place where `old` is. */
interface Target {
  where: string;
  /** The words there, with a few on either side: as they are, and as they will be. */
  words?: [old: string, now: string];
  replace(): void;
  /** The runs that hold it. */
  runs(): XmlElement[];
}

const CONTRACT = /合同|合约|合約|协议|協議|契约|\b(contract|agreement|NDA)\b/i;
const PLACES_LISTED = 8;

/** Changes a passage of a Word file or a deck, and nothing else in it. */
export function editDocument(name: string, bytes: Buffer, edit: Edit): { bytes: Buffer; notes: string[] } {
  try {
    checkFormat(name, bytes);
    return editPackage(name, bytes, edit);
  } catch (error) {
    if (error instanceof CannotEdit || error instanceof Unreadable) throw error;
    throw damaged(name, errorText(error));
  }
}

function checkFormat(name: string, bytes: Buffer): void {
  const head = bytes.toString("latin1", 0, 1024);
  const old = oldFormatOf(name, bytes);
  if (!old && head.startsWith("PK")) return;
  if (!old && !head.startsWith("%PDF-")) throw unknownBinary(name, head);
  throw new CannotEdit(
    `${name} is in the .${old?.from ?? "pdf"} format, which cannot be changed in place. Ask the person for it as .${old?.family.to ?? "docx"}, or list the changes for them to make.`,
  );
}

function editPackage(name: string, bytes: Buffer, edit: Edit): { bytes: Buffer; notes: string[] } {
  const office = new EditablePackage(name, bytes);
  const kind = office.xml(office.main).name;
  if (kind !== "document" && kind !== "presentation") throw new CannotEdit(`${name} is a workbook. Use edit_cells.`);
  const clean = { ...edit, old: cleanText(edit.old), new: edit.new && cleanText(edit.new) };
  const notes = kind === "document" ? editWord(name, office, clean) : editDeck(office, clean);
  return { bytes: office.save(), notes };
}

function editWord(name: string, office: EditablePackage, edit: Edit): string[] {
  if (edit.clean) {
    const note = clearMarkup(office)
      ? "All tracked changes are accepted, and any comments removed."
      : "It had no tracked changes or comments.";
    return [note, ...(edit.old ? editWord(name, office, { ...edit, clean: false, track: edit.track ?? false }) : [])];
  }
  const editor = new WordEditor(office);
  const stories = editor.stories();
  const copyTextBoxes = watchTextBoxes(stories);
  const reason = edit.track ?? reasonToTrack(name, office, stories, edit);
  if (reason) editor.tracking = edit.signature;
  const targets = targetsOf(editor, stories, edit);
  const isChanged = typeof edit.new === "string" && edit.new !== edit.old;
  for (const target of targets.toReversed()) {
    if (edit.comment) addComment(office, target.runs(), edit.comment, edit.signature);
    if (isChanged) target.replace();
  }
  copyTextBoxes();
  const why = typeof reason === "string" ? `, since ${reason}. For a clean copy, call edit_file with clean: true` : "";
  return [
    reportOf(targets, isChanged),
    ...(reason && isChanged ? [`It is a tracked change by ${edit.signature.author}${why}.`] : []),
  ];
}

function reasonToTrack(name: string, office: EditablePackage, stories: Story[], edit: Edit): string | undefined {
  const [settings] = office.related(office.main, "settings");
  if (settings && isOn(office.xml(settings).child("trackRevisions"))) return "the file has tracking on";
  if (stories.some(({ root }) => root.descendants("ins", "del")[0])) return "the file has others";
  const title = stories[0]?.paragraphs.filter(({ text }) => text.trim()).slice(0, 3) ?? [];
  const names = [name.replaceAll("_", " "), ...title.flatMap(({ text }) => (text.length <= 40 ? text : []))];
  return edit.isSupplied && names.some((text) => CONTRACT.test(text)) ? "this is someone's contract" : undefined;
}

function editDeck(office: EditablePackage, edit: Edit): string[] {
  if (edit.track || edit.comment || edit.clean)
    throw new CannotEdit("Only a Word file takes `track`, `comment` and `clean`.");
  const now = edit.new ?? "";
  if (changesSlides(edit.old, now)) return [replaceSlides(office, unmarked(edit.old), unmarked(now, edit.old))];
  if (/^Notes: /m.test(now) && !/^Notes: /m.test(edit.old))
    throw new CannotEdit("Notes can be changed where a slide has them, but not added to one that has none.");
  const editor = new SlideEditor(office);
  const stories = editor.stories();
  // A slide whose title is still empty has no words to quote.
  const { paragraphs = [] } = stories.find(({ name }) => `## ${name}` === edit.old.trim().toLowerCase()) ?? {};
  const [title] = paragraphs;
  if (title?.label.startsWith("## Slide")) {
    const text = unmarked(now).replace(/^## Slide \d+$/m, () => lineOf(title));
    replacePassage(editor, { paragraphs: [title], head: "", tail: "" }, text, paragraphs);
    return ["Changed the slide."];
  }
  const targets = targetsOf(editor, stories, edit);
  for (const target of targets.toReversed()) target.replace();
  return [reportOf(targets, true)];
}

function targetsOf(editor: Editor, stories: Story[], edit: Edit): Target[] {
  const { old, nth } = edit;
  const given = edit.new ?? old;
  const [plainOld, plainNew] = [unmarked(old), unmarked(given, old)];
  // What looks like one of the reader's marks may be the file's own text.
  const literal = plainOld === old ? [] : passages(editor, stories, old, given);
  if (literal.length === 0 && plainOld === plainNew && (old !== given || !edit.comment))
    throw new CannotEdit(
      "`new` has the same words as `old`. Formatting, links, pictures and comments stay as they are.",
    );
  const tried = [
    () => literal,
    () => rows(editor, stories, plainOld, plainNew),
    () => passages(editor, stories, plainOld, plainNew),
  ];
  const all = tried.reduce<Target[]>((found, next) => (found.length > 0 ? found : next()), []);
  if (all.length === 0) {
    const nearest = nearestLine(stories, plainOld);
    throw new CannotEdit(
      `\`old\` is not in the file. ${nearest ? `The nearest is: ${shorten(nearest, 500)}` : "Read it, and copy a short passage exactly."}\nThe words in charts, diagrams and pictures cannot be edited.`,
    );
  }
  if (nth === 0 || (all.length === 1 && !nth)) return all;
  const chosen = all[(nth ?? 0) - 1];
  if (chosen) return [chosen];
  const listed = all
    .slice(0, PLACES_LISTED)
    .map(({ where, words }, at) => `${at + 1}. ${where}${words ? `: ${words[0]}` : ""}`);
  throw new CannotEdit(
    `\`old\` occurs ${all.length} time(s). Quote more of it, or pass nth: its number, or 0 for all.\n${listed.join("\n")}`,
  );
}

function passages(editor: Editor, stories: Story[], old: string, now: string): Target[] {
  return findPassage(stories, old).map((found) => {
    const { story, paragraphs, head, tail } = found;
    const last = paragraphs.at(-1);
    const whole = paragraphs.map(lineOf).join("\n");
    const quoted = whole.slice(head.length, whole.length - tail.length);
    return {
      where: story.name,
      words: [oneLine(head.slice(-20) + quoted + tail, 70), oneLine(head.slice(-20) + now + tail.slice(0, 20), 200)],
      replace() {
        // Places are changed from the last to the first, so a later one may have changed this one's tail.
        const end = last ? textOf(editor.pieces(last.element)) : "";
        const current = paragraphs.map((each) => (each === last ? { ...each, text: end } : each));
        const rest = current
          .map(lineOf)
          .join("\n")
          .slice(whole.length - tail.length);
        const text = quoted === old ? now : withSpacesOf(quoted, old, now);
        replacePassage(editor, { paragraphs: current, head, tail: rest }, text, story.paragraphs);
      },
      runs: () => runsOf(editor, found),
    };
  });
}

function runsOf(editor: Editor, { paragraphs, head, tail }: Found): XmlElement[] {
  return paragraphs.flatMap(({ element, label, text }, at) => {
    const from = at === 0 ? Math.max(head.length - label.length, 0) : 0;
    return runsBetween(editor, element, from, text.length - (at === paragraphs.length - 1 ? tail.length : 0));
  });
}

function rows(editor: Editor, stories: Story[], old: string, now: string): Target[] {
  const [olds, news] = [parseRows(old), parseRows(now)];
  if (!olds?.[0]) return [];
  return findRows(editor, stories, olds).map((found) => ({
    where: `${found.story.name}: row ${own(found.rows[0]?.ancestor("tbl") as XmlElement, "tr").indexOf(found.rows[0] as XmlElement) + 1} of a table, from column ${found.column + 1}`,
    replace() {
      if (!news) throw new CannotEdit("`old` is rows of a table, so each line of `new` must be a row: | a | b |");
      replaceRows(editor, found, olds, news);
    },
    runs: () =>
      found.rows.flatMap((row) => row.descendants("p")).flatMap((p) => editor.pieces(p).map(({ run }) => run)),
  }));
}

function reportOf(targets: Target[], isChanged: boolean): string {
  const [only, another] = targets;
  const places = another ? `${targets.length} places` : `the ${only?.where}`;
  const now = !another && only?.words?.[1];
  return isChanged ? `Changed ${places}${now ? `, which now reads "${now}"` : ""}.` : `Commented on ${places}.`;
}
