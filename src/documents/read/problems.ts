import { extname } from "node:path";
import type { OfficePart } from "../programs/libreoffice.ts";

/** Why a file cannot be read. People are told in the words of `unreadable.<why>` in config/locales. */
export type Problem =
  | { why: "password" | "damaged" | "protected" | "too_large" | "archive" | "unopened" | "unknown" | "scan" }
  | { why: "format"; instead: string }
  | { why: "converter"; instead: string; part: OfficePart };

/** A cause already worded for the model, as opposed to whatever a parser throws. */
export class Unreadable extends Error {
  readonly problem: Problem;

  constructor(problem: Problem, message: string) {
    super(message);
    this.problem = problem;
  }
}

/** Thrown where the file's name is not known. The message is the detail for `tooLarge`. */
export class TooLarge extends Error {}

export function passwordProtected(name: string): Error {
  return new Unreadable(
    { why: "password" },
    `${name} is password-protected. Ask the person for a copy saved without the password.`,
  );
}

export function damaged(name: string, detail: string): Error {
  return new Unreadable(
    { why: "damaged" },
    `${name} is damaged or incomplete (${detail}). Ask the person to save it again and resend it.`,
  );
}

export function tooLarge(name: string, detail: string): Error {
  return new Unreadable(
    { why: "too_large" },
    `${name} is too large to read: ${detail}. Ask the person for only the pages, sheets or slides that matter, or for a table as CSV.`,
  );
}

export function unsupported(name: string, format: string, instead: string): Error {
  return new Unreadable(
    { why: "format", instead },
    `${name} is ${format}, which cannot be read. Ask the person to save it as ${instead}.`,
  );
}

export function needsLibreOffice(name: string, from: string, instead: string, part: OfficePart): Error {
  return new Unreadable(
    { why: "converter", instead, part },
    `${name} is in the .${from} format, which needs LibreOffice (the package libreoffice-${part}), and that is not installed. Ask the person to save it as ${instead}.`,
  );
}

export function unopened(name: string, instead: string): Error {
  return new Unreadable(
    { why: "unopened" },
    `${name} cannot be opened: it has a password, or is damaged. Ask the person to save it as ${instead}, without a password.`,
  );
}

export function unknownBinary(name: string, head: string): Error {
  if (/^(.PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s.test(head))
    return new Unreadable({ why: "unknown" }, `${name} is a picture, not a document.`);
  if (/^(Rar!|7z\xbc\xaf)/.test(head) || head.startsWith("\x1f\x8b"))
    return new Unreadable(
      { why: "archive" },
      `${name} is a compressed archive, but no zip. Ask the person for a .zip, or for the files in it one by one.`,
    );
  const extension = extname(name).toLowerCase();
  if (/^\.(pdf|docx?|xlsx?|pptx?|wps|et|dps|zip)$/.test(extension))
    return new Unreadable(
      { why: "protected" },
      `${name} is not a real ${extension} file: it is damaged, or encrypted by a company's document protection software. Ask the person for a fresh, decrypted copy.`,
    );
  return new Unreadable(
    { why: "unknown" },
    `${name} is a binary file of an unknown kind, or text with damaged characters. Ask the person for it as PDF, .docx, .xlsx, .pptx or UTF-8 text.`,
  );
}
