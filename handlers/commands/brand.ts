import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { checkFileSize } from "../../src/board/board.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { type BrandPart, type BrandWords, readBrandWords } from "../../src/chat/language/brand-words.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { BRAND_FILES, NO_BRAND } from "../../src/documents/make/brand.ts";
import type { BrandPiece } from "../../src/documents/make/brand-piece.ts";
import { brandOf, type ChatBrand, saveBrand } from "../../src/memory/brand.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { readInputs, readOwnFiles } from "../inputs/inputs.ts";
import { refuseIfNoneReadable } from "../inputs/unreadable.ts";

const PARTS: BrandPart[] = ["colours", "fonts", ...BRAND_FILES];

export const brandCommand: Command = {
  name: "brand",
  aliases: ["品牌"],
  guide:
    "[#RRGGBB…] [logo|template] [font NAME, NAME] | clear [colours|fonts|logo|ppt|word]: shows or sets the look of all files made here. A logo or template needs its file",
  inWords: (args) => (readBrandWords(args).isClearing ? "offer" : "run"),
  // 品牌 also opens many a request, so with no slash it counts only alone.
  withoutSlash: "plan",
  hasNoFreeText: true,
  run(ctx, args) {
    const { board, chat, chatText } = ctx;
    const words = readBrandWords(ctx.spelled(args));
    const pieces = words.isClearing ? [] : piecesOf(ctx, words, args === "");
    const before = brandOf(board, chat.id);
    const brand = words.isClearing ? without(before, words.parts) : changed(before, words, pieces);
    const isChanged = JSON.stringify(brand) !== JSON.stringify(before);
    if (isChanged) saveBrand(board, chat.id, brand);
    const isNew = (part: BrandPart): boolean =>
      pieces.some(({ kind }) => kind === part) || JSON.stringify(brand[part]) !== JSON.stringify(before[part]);
    const isSet = isChanged && !words.isClearing;
    const lines = linesOf(ctx, brand, isSet ? PARTS.filter(isNew) : PARTS);
    if (lines.length === 0) return ctx.answer(isChanged ? "brand.cleared" : "brand.none");
    const heading = chatText.text(isSet ? "brand.saved" : "brand.shown");
    const cautions = pieces.flatMap((piece) => cautionsOf(ctx, piece));
    ctx.tell([heading, ...lines, ...cautions, ...(isChanged ? [] : ["", chatText.text("brand.limits")])].join("\n"));
  },
};

function changed(brand: ChatBrand, { colours, fonts }: BrandWords, pieces: BrandPiece[]): ChatBrand {
  return {
    ...brand,
    colours: colours.length > 0 ? colours : brand.colours,
    fonts: { ...brand.fonts, ...fonts },
    ...Object.fromEntries(pieces.map(({ kind, file }) => [kind, file])),
  };
}

/** With no part named, all of it goes. */
function without(brand: ChatBrand, parts: BrandPart[]): ChatBrand {
  const kept = Object.entries(brand).filter(([part]) => parts.length > 0 && !parts.includes(part as BrandPart));
  return { ...NO_BRAND, ...Object.fromEntries(kept) };
}

function piecesOf(ctx: MessageContext, { parts }: BrandWords, isBare: boolean): BrandPiece[] {
  const named = BRAND_FILES.filter((kind) => parts.includes(kind));
  const files = filesMeant(ctx, named.length > 0, isBare);
  if (named.length > 0 && files.length === 0) throw new Refusal("brand_needs_file");
  for (const file of files) checkFileSize(ctx.board, file);
  const pieces = files.map(({ name, hash, size }) => {
    const file = { name, hash, size };
    refuseIfNoneReadable(ctx, [file]);
    const fact = ctx.know({ kind: "brand", chatId: ctx.chat.id, file });
    if ("error" in fact) throw new Refusal("input_unreadable", { error: fact.error });
    if (!fact.value) throw new Refusal("brand_file_unusable", { name });
    if (named.length > 0 && !named.includes(fact.value.kind)) throw new Refusal("brand_needs_file");
    return fact.value;
  });
  if (new Set(pieces.map(({ kind }) => kind)).size < pieces.length)
    throw new Refusal("brand_which_file", { names: files.map(({ name }) => name) });
  return pieces;
}

/** Unless the words name a file, none is taken from a thread's root, a card's work, or what the planner was shown. */
function filesMeant(ctx: MessageContext, isNamed: boolean, isBare: boolean): StoredFile[] {
  const { threadId, act, files } = ctx.message;
  if (isNamed || files) return readInputs(ctx).files;
  if (act) return [];
  const ours = ctx.quoted();
  const isAboutWork = Boolean(ours?.requestId) && ours?.content.type !== "file";
  return isAboutWork || (threadId !== null && !isBare) ? readOwnFiles(ctx) : readInputs(ctx).files;
}

function linesOf({ chatText }: MessageContext, brand: ChatBrand, parts: BrandPart[]): string[] {
  const values: Record<BrandPart, (string | false | undefined)[]> = {
    colours: brand.colours.map((colour) => `#${colour}`),
    fonts: (["chinese", "latin"] as const).map(
      (script) => brand.fonts[script] && chatText.text(`brand.font_${script}`, { name: brand.fonts[script] }),
    ),
    logo: [brand.logo?.name],
    pptx: [brand.pptx?.name],
    docx: [brand.docx?.name],
  };
  return parts.flatMap((part) => {
    const value = values[part].filter((each): each is string => Boolean(each));
    const line = part === "logo" && brand.docx ? "logo_on_decks" : part;
    return value.length > 0 ? chatText.text(`brand.${line}`, { value }) : [];
  });
}

function cautionsOf({ chatText }: MessageContext, piece: BrandPiece): string[] {
  if (piece.kind === "logo" && piece.isPale) return [chatText.text("brand.pale_logo")];
  if (piece.kind !== "docx" || piece.marginText.length === 0) return [];
  return [chatText.text("brand.margin_text", { text: oneLine(piece.marginText.join(" / "), 200) })];
}
