import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import sharp from "sharp";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { shrinkPicture } from "../../../src/documents/make/pictures.ts";
import { renderSvg } from "../../../src/documents/make/svg/svg.ts";
import { needsChineseFont } from "../../support/needs.ts";
import { CONTROL_CHARACTERS, folder, pixelAt, solid } from "./support.ts";

const RED = [255, 0, 0];
const WHITE = [255, 255, 255];
const svg = (body: string): string => `<svg viewBox="0 0 400 200">${body}</svg>`;
const image = (href: string): string => svg(`<image xlink:href="${href}" width="400" height="200"/>`);
const scratch = mkdtempSync(join(tmpdir(), "larkcrew-svg-"));
afterAll(() => rmSync(scratch, { recursive: true }));

describe("with a Chinese font", () => {
  beforeEach((context) => needsChineseFont(context));

  test("draws 一 as a stroke, not a box", async () => {
    const { bytes } = await renderSvg(svg('<text x="50" y="150" font-size="100">一</text>'), folder());
    const { info } = await sharp(bytes).trim().toBuffer({ resolveWithObject: true });
    expect(info.width).toBeGreaterThan(info.height * 4);
  });

  test("mends a code fence, a bare & and <, HTML entities and control characters", async () => {
    const text = (words: string): string => svg(`<text x="10" y="50">${words}</text>`);
    const slipshod = `Here:\n\`\`\`svg\n${text(`研发 R&D&nbsp;< 5${CONTROL_CHARACTERS}`)}\n\`\`\``;
    const mended = await renderSvg(slipshod, folder());
    expect(mended).toEqual(await renderSvg(text("研发 R&amp;D\u00a0&lt; 5"), folder()));
  });

  test("names only the text that leaves the canvas, transforms included", async () => {
    const body = `<rect x="-50" width="900" height="900" fill="#eee"/>
      <text x="395" y="30" text-anchor="end" font-size="20">贴着右边</text>
      <g transform="translate(340 0)"><text y="90" font-size="20" style="fill:blue">超出<tspan>右边的字</tspan></text></g>
      <text x="10" y="210" font-size="20">掉到下面</text>`;
    expect((await renderSvg(svg(body), folder())).warnings).toEqual([
      expect.stringContaining('"超出右边的字" runs off the right edge'),
      expect.stringContaining('"掉到下面" runs off the bottom edge'),
    ]);
  });

  test("warns of emoji but not of ordinary symbols", async () => {
    const { warnings } = await renderSvg(svg('<text x="10" y="50">上线🚀 © ★ →</text>'), folder());
    expect(warnings).toEqual([expect.stringContaining("Emoji (🚀)")]);
  });
});

// Only on Linux does the renderer find its fonts through fontconfig alone.
test.runIf(process.platform === "linux")("a host with no fonts refuses Chinese and names the package", async () => {
  const config = join(scratch, "fonts.conf");
  writeFileSync(config, `<fontconfig><cachedir>${scratch}</cachedir></fontconfig>`);
  const script = `const { renderSvg } = await import("${new URL("../../../src/documents/make/svg/svg.ts", import.meta.url)}");
    for (const svg of ${JSON.stringify([svg('<text y="50">&#20013;</text>'), svg("<!-- 注释 --><circle r='9'/>")])})
      console.log(await renderSvg(svg).then(() => "drawn", (error) => error.message));`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--import=tsx", "--input-type=module", "-e", script],
    {
      env: { ...process.env, FONTCONFIG_FILE: config },
    },
  );
  expect(stdout).toMatch(/^This host has no Chinese font.*fonts-noto-cjk.*\ndrawn\n$/);
});

describe("what an SVG may read", () => {
  test("a picture of the folder, whatever its format", async () => {
    const files = folder({
      "图 1.webp": await solid(40, 20).webp({ lossless: true, quality: 100 }).toBuffer(),
      "inner.svg": svg('<rect width="400" height="200" fill="red"/>'),
    });
    for (const href of ["图%201.webp", "inner.svg"]) {
      const [red = 0, green] = await pixelAt((await renderSvg(image(href), files)).bytes, 400, 200);
      expect([red > 250, green]).toEqual([true, 0]);
    }
  });

  test("no file outside it, by any route", async () => {
    const outside = join(scratch, "outside.svg");
    const sheet = join(scratch, "outside.css");
    writeFileSync(outside, '<svg xmlns="http://www.w3.org/2000/svg"><rect id="r" width="400" height="200"/></svg>');
    writeFileSync(sheet, "rect { fill: red }");
    const url = pathToFileURL(outside).href;
    const refused: [string, RegExp][] = [
      [image(outside), /There is no file/],
      [image(url), /URLs are not fetched/],
      [image(`data:image/svg+xml,${encodeURIComponent(image(url))}`), /URLs are not fetched/],
      [svg(`<x:include xmlns:x="http://www.w3.org/2001/XInclude" href="${url}"/>`), /XInclude/],
      [`<!DOCTYPE svg [<!ENTITY e SYSTEM "${url}">]>${svg("<text>&e;</text>")}`, /entities/],
    ];
    for (const [source, error] of refused) await expect(renderSvg(source, folder())).rejects.toThrow(error);

    const body = `<style>@import url("${pathToFileURL(sheet)}");</style><rect width="400" height="200" fill="white"/><use href="${url}#r"/>`;
    const { bytes, warnings } = await renderSvg(svg(body), folder());
    expect(await pixelAt(bytes, 9, 9)).toEqual(WHITE);
    expect(warnings).toEqual([expect.stringContaining("CSS cannot load"), expect.stringContaining("<use>")]);
  });

  test("its own definitions, but not itself for ever", async () => {
    const body = `<defs><linearGradient id="g"><stop stop-color="red"/></linearGradient>
      <rect id="r" width="50" height="50" fill="url('#g')"/></defs><use xlink:href="#r"/>`;
    expect(await pixelAt((await renderSvg(svg(body), folder())).bytes, 9, 9)).toEqual(RED);
    await expect(renderSvg(image("a.svg"), folder({ "a.svg": image("a.svg") }))).rejects.toThrow(/cannot hold a third/);
  });
});

test("the size follows the viewBox or the request, within bounds", async () => {
  expect(await renderSvg(svg(""), folder())).toMatchObject({ width: 800, height: 400, warnings: [] });
  expect(await renderSvg(svg(""), folder(), { width: 300 })).toMatchObject({ width: 300, height: 150 });
  const tall = await renderSvg('<svg width="1000" height="1000000"></svg>', folder());
  expect(tall).toMatchObject({ width: 8, warnings: [expect.stringContaining("scaled down")] });
});

test("a CSS background on the root is painted", async () => {
  const { bytes } = await renderSvg('<svg viewBox="0 0 9 9" style="width:100%;background:#f00"></svg>', folder());
  expect(await pixelAt(bytes, 1, 1)).toEqual(RED);
});

test.each([
  ["a poster", /no <svg> element/],
  ['<svg viewBox="0 0 9 9"><rect', /cut off/],
  ["<svg><g/></svg>", /Give <svg> a viewBox/],
  [svg('\n<rect x="1 y="2"/>'), /malformed tag on line 2/],
  [svg("\n\n<g>"), /line 3.*mismatch/s],
])("says what is wrong with %j", async (source, error) => {
  await expect(renderSvg(source, folder())).rejects.toThrow(error);
});

describe("shrinkPicture", () => {
  test("turns a photo upright, shrinks it and reports its original size", async () => {
    const shrunk = await shrinkPicture(await solid(3000, 1500).withMetadata({ orientation: 6 }).jpeg().toBuffer());
    expect(shrunk).toMatchObject({ mediaType: "image/jpeg", width: 1500, height: 3000 });
    expect(await sharp(shrunk.bytes).metadata()).toMatchObject({ format: "jpeg", width: 640, height: 1280 });
  });

  test("puts white behind transparency", async () => {
    const shrunk = await shrinkPicture(await solid(9, 9).ensureAlpha(0).png().toBuffer());
    expect(await pixelAt(shrunk.bytes, 1, 1)).toEqual(WHITE);
  });

  test("refuses what is no picture", async () => {
    await expect(shrinkPicture(Buffer.from("hello"))).rejects.toThrow(/not a readable PNG/);
  });
});
