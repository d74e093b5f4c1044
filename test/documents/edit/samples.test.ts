import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { EditablePackage } from "../../../src/documents/office/package.ts";
import { drawPage, openToDraw } from "../../../src/documents/read/pdf/render.ts";
import { read } from "../../../src/documents/read/read.job.ts";
import { accepted } from "../../../src/documents/read/word/changes.ts";
import { needs, needsChineseFont, samplesFolder } from "../../support/needs.ts";
import { tempFolder } from "../../support/temp.ts";
import { changedParts, edited, partsOf, textOf } from "./support.ts";

/** One start of LibreOffice for all of them. */
function printed(files: Record<string, Buffer>) {
  const cwd = tempFolder();
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);
  const args = [
    `-env:UserInstallation=file://${cwd}/profile`,
    "--headless",
    "--convert-to",
    "pdf",
    ...Object.keys(files),
  ];
  execFileSync("soffice", args, { cwd, stdio: "ignore" });
  return (name: string) => readFileSync(join(cwd, name.replace(/\.\w+$/, ".pdf")));
}

async function pixelRows(bytes: Buffer) {
  const pdf = await openToDraw("a.pdf", bytes);
  const rows: string[] = [];
  for (let page = 1; page <= pdf.numPages; page++) {
    const canvas = await drawPage(await pdf.getPage(page), { width: 800, height: 800 });
    const data = canvas.data();
    for (let y = 0; y < canvas.height; y++)
      rows.push(data.toString("latin1", y * canvas.width * 4, (y + 1) * canvas.width * 4));
  }
  return rows;
}

test("the contract comes back with its third clause changed, and no other byte or pixel", async (context) => {
  needs(context, "libreoffice");
  await needsChineseFont(context);
  const before = readFileSync(join(samplesFolder(context, "office-samples"), "contract.docx"));
  const [old, now] = [
    "甲方支付总金额的50%；服务期满后10个工作日内支付剩余50%",
    "甲方支付总金额的30%；服务期满后10个工作日内支付剩余70%",
  ];
  const after = edited(before, old, now);
  expect(changedParts(before, after)).toEqual(["word/document.xml"]);
  const [was, is] = [before, after].map((bytes) => String(partsOf(bytes)["word/document.xml"]));
  expect(is).toBe(was.replace(old, now));

  const pdfOf = printed({ "before.docx": before, "after.docx": after });
  const [rowsBefore, rowsAfter] = [await pixelRows(pdfOf("before.docx")), await pixelRows(pdfOf("after.docx"))];
  expect(rowsAfter).toHaveLength(rowsBefore.length);
  const differing = rowsAfter.flatMap((row, y) => (row === rowsBefore[y] ? [] : y));
  expect(differing.length).toBeGreaterThan(0);
  // The clause is two lines of about 20 pixels.
  expect(differing.at(-1) - differing[0]).toBeLessThan(40);
}, 180_000);

test("in every sample an edit changes only its target, and LibreOffice shows it", async (context) => {
  needs(context, "libreoffice");
  const folder = samplesFolder(context, "office-samples");
  const results: Record<string, Buffer> = {};
  let edits = 0;
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(docx|pptx)$/.test(name),
  )) {
    const before = readFileSync(join(folder, path));
    const text = await textOf(before);
    const xml = Object.entries(partsOf(before)).flatMap(([name, part]) =>
      /^word\/|slides\/slide/.test(name) ? String(part) : [],
    );
    const stored = xml.flatMap((part) =>
      [...part.matchAll(/<[wa]:t(?: [^>]*)?>([\p{L} ]{2,})/gu)].map(([, words]) => words.trim()),
    );
    const targets = stored.filter((words) => words.length > 1 && text.split(words).length === 2);
    const isWord = path.endsWith(".docx");
    for (const old of targets) {
      const after = edited(before, old, "Zq", { track: false, nth: 1 });
      expect(await textOf(after), `${path}: ${old}`).toBe(text.replace(old, "Zq"));
      expect(changedParts(before, after), `${path}: ${old}`).toHaveLength(1);
      if (isWord)
        expect(
          accepted(await textOf(edited(before, old, `${old}Zq`, { track: true, nth: 1 })))
            .replace("Zq", "")
            .replace(/~~|<\/?su[bp]>/g, ""),
        ).toContain(old);
      edits++;
    }
    let busy = isWord
      ? edited(before, targets[0], "Zq\nZr", { track: true, comment: "看", nth: 1 })
      : edited(before, "## Slide 1", "## Slide 1\n## Slide 1 (copy)");
    if (!isWord && targets[0]) busy = edited(busy, targets[0], "Zq", { nth: 0 });
    const row = /^\| \p{L}[^[\n]*$(?!\n.*(---|above))/mu.exec(text)?.[0];
    if (row && !text.includes("[Chart"))
      busy = edited(busy, row, `${row}\n${row.replace(/[^|]+/g, " Zs ")}`, { nth: 1 });
    results[basename(path)] = busy;
  }
  expect(edits).toBeGreaterThan(50);
  const pdfOf = printed(results);
  for (const [name, bytes] of Object.entries(results)) {
    const shown = await read("a.pdf", pdfOf(name), "");
    for (const added of new Set((await textOf(bytes)).match(/Z[qrs]/g))) expect(shown, name).toContain(added);
  }
}, 300_000);

test("slides are added, copied and removed, and no part is left dangling", async (context) => {
  const folder = samplesFolder(context, "office-samples");
  const deck = readFileSync(join(folder, "public/powerpoint_sample.pptx"));
  const slidesOf = async (bytes: Buffer) =>
    (await textOf(bytes))
      .split(/^## Slide \d+/m)
      .slice(1)
      .map((text) => text.trim());
  const slides = await slidesOf(deck);
  const added = edited(deck, "## Slide 1", "## Slide 1\n\n## Slide 2: 下一步\n签约\n上线");
  expect(await slidesOf(added)).toEqual(
    slides.toSpliced(1, 0, expect.stringMatching(/^: 下一步\s+(- )?签约\n(- )?上线$/)),
  );
  expect(
    changedParts(deck, added)
      .filter((path) => partsOf(deck)[path])
      .sort(),
  ).toEqual(["[Content_Types].xml", "ppt/_rels/presentation.xml.rels", "ppt/presentation.xml"]);
  expect(await slidesOf(edited(deck, "## Slide 2", ""))).toEqual(slides.toSpliced(1, 1));
  expect(() => edited(deck, "## Slide 2: 别的", "")).toThrow("Slide 2 is now");
  expect(() => edited(deck, "## Slide 9", "")).toThrow("no slide 9");

  const coverOnly = edited(deck, "## Slide 2\n## Slide 3", "");
  const onLayout = edited(coverOnly, "## Slide 1", "## Slide 1\n## Slide: 目标\n增长");
  expect(await slidesOf(onLayout)).toEqual([slides[0], ": 目标\n\n增长"]);

  const template = readFileSync(join(folder, "template.pptx"));
  const cover = edited(template, "## Slide 1", "## Slide 1: 年度计划");
  const filled = edited(cover, "## Slide 1", "## Slide 1\n## Slide: 目标\n- 增长\n- 留存");
  expect(await slidesOf(filled)).toEqual([": 年度计划", ": 目标\n\n增长\n留存"]);

  const charts = readFileSync(join(folder, "public/cht-replace-data.pptx"));
  const moved = edited(edited(charts, "## Slide 3", "## Slide 3\n## Slide 1 (copy)"), "## Slide 1", "");
  const [first, ...rest] = await slidesOf(charts);
  expect(await slidesOf(moved)).toEqual(rest.toSpliced(2, 0, first));
  const office = new EditablePackage("a", moved);
  expect(office.paths).toHaveLength(new EditablePackage("a", charts).paths.length);
  for (const path of office.paths) {
    expect(office.contentType(path), path).toBeDefined();
    for (const { target, isExternal } of office.relationships(path))
      expect(isExternal || office.has(target), target).toBe(true);
  }
});
