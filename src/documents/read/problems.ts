import { extname } from "node:path";

/** A cause already worded for the model, as opposed to whatever a parser throws. */
export class Unreadable extends Error {}

/** Thrown where the file's name is not known. The message is the detail for `tooLarge`. */
export class TooLarge extends Error {}

export function passwordProtected(name: string): Error {
  return new Unreadable(`${name} is password-protected. Ask the person for a copy saved without the password.`);
}

export function damaged(name: string, detail: string): Error {
  return new Unreadable(`${name} is damaged or incomplete (${detail}). Ask the person to save it again and resend it.`);
}

export function tooLarge(name: string, detail: string): Error {
  return new Unreadable(
    `${name} is too large to read: ${detail}. Ask the person for only the pages, sheets or slides that matter, or for a table as CSV.`,
  );
}

export function unsupported(name: string, format: string, instead: string): Error {
  return new Unreadable(`${name} is ${format}, which cannot be read. Ask the person to save it as ${instead}.`);
}

export function unknownBinary(name: string, head: string): Error {
  if (/^(.PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s.test(head))
    return new Unreadable(`${name} is a picture, not a document. If you need its text, ask the person for it as text.`);
  if (/^(Rar!|7z\xbc\xaf)/.test(head) || head.startsWith("\x1f\x8b"))
    return new Unreadable(`${name} is a compressed archive. Ask the person to send the files in it one by one.`);
  const extension = extname(name).toLowerCase();
  if (/^\.(pdf|docx?|xlsx?|pptx?)$/.test(extension))
    return new Unreadable(
      `${name} is not a real ${extension} file: it is damaged, or encrypted by a company's document protection software. Ask the person for a fresh, decrypted copy.`,
    );
  return new Unreadable(
    `${name} is a binary file of an unknown kind, or text with damaged characters. Ask the person for it as PDF, .docx, .xlsx, .pptx or UTF-8 text.`,
  );
}
