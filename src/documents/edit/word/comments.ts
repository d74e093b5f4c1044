import { posix } from "node:path";
import type { EditablePackage } from "../../office/package.ts";
import { type XmlElement, xml } from "../../office/xml.ts";
import { CannotEdit } from "../text/editor.ts";
import { setText } from "../text/runs.ts";
import type { Signature } from "./editor.ts";
import { tag } from "./tags.ts";

const CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";

/** Puts a comment in the margin, beside these runs. */
export function addComment(office: EditablePackage, runs: XmlElement[], text: string, signature: Signature): void {
  const [first, last] = [runs[0], runs.at(-1)]
    .map((run) => run && inBody(office, run))
    .map((run) => run?.ancestor("ins", "moveTo") ?? run);
  if (!first || !last) throw new CannotEdit("A comment needs some text to stand beside.");
  if (first.ancestor("hdr", "ftr", "txbxContent"))
    throw new CannotEdit("Word allows no comment in a header, a footer or a text box. Put it on the body's text.");
  const comments = commentsOf(office);
  const id = comments.children.reduce((most, each) => Math.max(most, Number(each.get("w:id")) + 1 || 0), 0);
  const paragraphs = text
    .split("\n")
    .map((line) => tag(comments, "p").append(tag(comments, "r").append(setText(tag(comments, "t"), line))));
  comments.append(tag(comments, "comment", { id, ...signature }).append(...paragraphs));
  first.before(tag(first, "commentRangeStart", { id }));
  last.after(tag(last, "commentRangeEnd", { id }), tag(last, "r").append(tag(last, "commentReference", { id })));
}

/** LibreOffice cannot open a file with a comment inside a note, so that goes on the note's mark. */
function inBody(office: EditablePackage, run: XmlElement): XmlElement | undefined {
  const note = run.ancestor("footnote", "endnote");
  if (!note) return run;
  const marks = office.xml(office.main).descendants(`${note.name}Reference`);
  return marks.find((mark) => mark.get("w:id") === note.get("w:id"))?.parent;
}

function commentsOf(office: EditablePackage): XmlElement {
  const { main } = office;
  const [known] = office.related(main, "comments");
  if (known) return office.xml(known);
  const path = posix.join(posix.dirname(main), "comments.xml");
  const document = office.xml(main);
  const namespace = document.get(`xmlns:${document.tag.split(":")[0]}`) ?? document.get("xmlns");
  office.write(path, xml`<w:comments xmlns:w="${namespace}"/>`, CONTENT_TYPE);
  office.relate(main, "comments", path);
  return office.xml(path);
}
