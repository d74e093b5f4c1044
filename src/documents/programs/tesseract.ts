import { findProgram, runConverter } from "../../pool/converter.ts";

const LANGUAGES = ["chi_sim", "eng"];

/** The Debian packages that recognition lacks here. Call inside a job. */
export async function missingOcrPackages(folder: string): Promise<string[]> {
  if (!findProgram("tesseract")) return ["tesseract-ocr", "tesseract-ocr-chi-sim"];
  // With a language missing, Tesseract only warns, and reads Chinese as Latin nonsense.
  const { stdout } = await runConverter({ program: "tesseract", args: ["--list-langs"], files: {} }, folder);
  const missing = LANGUAGES.filter((language) => !stdout.split(/\s+/).includes(language));
  return missing.map((language) => `tesseract-ocr-${language.replace("_", "-")}`);
}

/** The Chinese and English text in a PNG. Call inside a job. */
export async function recognise(png: Buffer, folder: string): Promise<string> {
  // As one block with its spaces kept, a table's rows stay rows.
  const args = ["page.png", "-", "-l", LANGUAGES.join("+"), "--psm", "6", "-c", "preserve_interword_spaces=1"];
  const { stdout } = await runConverter({ program: "tesseract", args, files: { "page.png": png } }, folder);
  return stdout.trim();
}
