import { readFileSync } from "node:fs";
import { z } from "zod";
import { pictureType } from "../../../base/file-types.ts";
import { decodeText } from "../../../base/text/decode.ts";
import { fileSize } from "../../../base/text/shorten.ts";
import { checkFileSize } from "../../../board/board.ts";
import type { Made } from "../../../documents/make/made.ts";
import { deckSchema } from "../../../documents/make/slides/deck.ts";
import type { Caller, Job } from "../../../pool/job.ts";
import { sha256 } from "../../../store/files.ts";
import { noteRender } from "../../hand-in/renders.ts";
import { pictureOf } from "../files.ts";
import { callerOf, defineTool, type ToolContext, type ToolOutput } from "../tool.ts";
import { docxJob, htmlJob, pdfJob, slidesJob, svgJob } from "./documents.job.ts";
import { checkMayMake } from "./in-place.ts";
import { brandFor, type MadeFile, type Order } from "./maker.ts";
import { withOverview } from "./pages.ts";

// Each made file keeps its source beside it, so that the reviewer can edit that and make the file again.

const path = z.string();
const source = z.string().nullish();

interface Recipe {
  tool: string;
  extension: string;
  sourceExtension: string;
  /** The source is no text, and the maker loads it itself. */
  loadsSource?: boolean;
  make: Job<Order, MadeFile>;
}

export function asJson(whole: object): string {
  return JSON.stringify(whole, (_, value) => value ?? undefined, 1);
}

export async function makeFile(
  context: ToolContext,
  recipe: Recipe,
  names: { path: string; source?: string | null },
  given?: string | null | ((saved: () => string) => string),
): Promise<{ name: string; made: Made }> {
  const { board, workspace, signal } = context;
  // A model often gives the source as `path`.
  const stem = workspace
    .nameOf(workspace.pathOf(names.path))
    .replace(/(\.slides|\.sheets|\.chart)?\.(docx|html|pptx|xlsx|pdf|png|md|svg|json)$/i, "");
  const name = stem + recipe.extension;
  const sourceName = workspace.nameOf(workspace.pathOf(names.source || stem + recipe.sourceExtension));
  const savedBytes = (): Buffer => readFileSync(workspace.existingFile(sourceName));
  const content = typeof given === "function" ? given(() => decodeText(savedBytes(), sourceName)) : given;
  for (const written of content ? [name, sourceName] : [name]) checkMayMake(context, written);
  const bytes = content ? Buffer.from(content) : recipe.loadsSource ? undefined : savedBytes();
  const text = content || (bytes ? decodeText(bytes, sourceName) : "");
  const made = await recipe.make({ root: workspace.root, name, text, brand: brandFor(context) }, callerOf(context));
  checkFileSize(board, { name, size: made.bytes.length });
  signal.throwIfAborted();
  if (content) workspace.write(sourceName, Buffer.from(content));
  workspace.write(name, made.bytes);
  if (bytes) made.loaded.set(sourceName, sha256(bytes));
  // The file's previous version may have been read, for its colour or as a picture, but it is overwritten and so no source.
  made.loaded.delete(name);
  noteRender(board, recipe.tool, made.loaded, made.hash);
  const saved = `Saved ${name} (${fileSize(made.bytes.length)}). To change it, edit ${sourceName} and call ${recipe.tool} again.`;
  return { name, made: { ...made, warnings: [saved, ...made.warnings] } };
}

export async function shown(name: string, bytes: Buffer, lines: string[], caller: Caller): Promise<ToolOutput> {
  const { text, picture } = await pictureOf(name, bytes, caller);
  return { text: [...lines, text].join("\n"), picture };
}

export const documentTools = {
  make_docx: defineTool({
    description: "Make a Word file from `markdown`, a `source` file, or the .md of the same name.",
    input: z.object({ path, source, markdown: z.string().nullish() }),
    async run(input, context) {
      const recipe = { tool: "make_docx", extension: ".docx", sourceExtension: ".md", make: docxJob };
      return (await makeFile(context, recipe, input, input.markdown)).made.warnings.join("\n");
    },
  }),

  make_pdf: defineTool({
    description: "Make a PDF from a Markdown or Office file.",
    input: z.object({ path, source: z.string().min(1) }),
    async run(input, context) {
      const loadsSource = !/\.(md|markdown|txt)$/i.test(input.source);
      const make: Recipe["make"] = async (order, caller) => {
        if (loadsSource) return pdfJob({ ...order, from: input.source }, caller);
        const word = await docxJob(order, caller);
        const { bytes, hash } = await pdfJob({ ...order, from: word.bytes }, caller);
        return { ...word, bytes, hash };
      };
      const recipe = { tool: "make_pdf", extension: ".pdf", sourceExtension: ".md", loadsSource, make };
      return (await makeFile(context, recipe, input)).made.warnings.join("\n");
    },
  }),

  make_html: defineTool({
    description:
      "Typeset Markdown for WeChat's editor, as make_docx does for Word. A leading # title stays out of the body.",
    input: z.object({
      path,
      source,
      markdown: z.string().nullish(),
      accent: z
        .string()
        .regex(/^#[0-9a-fA-F]{6}$/)
        .nullish(),
    }),
    async run(input, context) {
      const make: Recipe["make"] = (order, caller) => htmlJob({ ...order, accent: input.accent }, caller);
      const recipe = { tool: "make_html", extension: ".html", sourceExtension: ".md", make };
      return (await makeFile(context, recipe, input, input.markdown)).made.warnings.join("\n");
    },
  }),

  render_svg: defineTool({
    description:
      "Draw SVG as a PNG picture: by default the .svg file of the same name. <image href> may name a file of your folder. A name such as cover-900x383.png fixes the size.",
    input: z.object({
      path,
      source,
      svg: z.string().nullish(),
      width: z.int().positive().nullish().describe("In pixels"),
    }),
    async run(input, context) {
      const make: Recipe["make"] = (order, caller) => svgJob({ ...order, width: input.width }, caller);
      const { name, made } = await makeFile(
        context,
        { tool: "render_svg", extension: ".png", sourceExtension: ".svg", make },
        input,
        input.svg,
      );
      return shown(name, made.bytes, made.warnings, callerOf(context));
    },
  }),

  make_slides: defineTool({
    description:
      "Make a PowerPoint deck. Give `slides`, or leave them out to make it again from its .slides.json file.",
    input: z.object({ path, source, ...deckSchema.partial().shape }),
    async run({ path: name, source: from, ...deck }, context) {
      const recipe = { tool: "make_slides", extension: ".pptx", sourceExtension: ".slides.json", make: slidesJob };
      const rethemed = (saved: () => string): string => asJson({ ...JSON.parse(saved()), theme: deck.theme });
      const content = deck.slides ? asJson(deck) : deck.theme && rethemed;
      const { name: saved, made } = await makeFile(context, recipe, { path: name, source: from }, content);
      return withOverview(context, saved, made.bytes, made.warnings);
    },
  }),

  generate_image: defineTool({
    description: "Have an image model paint a picture. It spells badly, so add any words afterwards with render_svg.",
    input: z.object({ path, prompt: z.string().min(1), size: z.string().nullish().describe("Such as 1024x1024") }),
    isAvailable: ({ config }) => config.images.url !== "",
    async run(input, context) {
      const { board, config, workspace, task, signal } = context;
      const stem = workspace.nameOf(workspace.pathOf(input.path)).replace(/\.(png|jpe?g|webp)$/i, "");
      const { generateImage } = await import("../../../fetch/images.ts");
      const bytes = await generateImage(input.prompt, input.size ?? undefined, config.images, {
        allow: config.fetch.allow_private,
        proxy: config.proxy,
        signal,
      });
      const name = `${stem}.${pictureType(bytes) ?? "png"}`;
      checkMayMake(context, name);
      checkFileSize(board, { name, size: bytes.length });
      workspace.write(name, bytes);
      return shown(name, bytes, [`Saved ${name}.`], callerOf({ task, signal }));
    },
  }),
};
