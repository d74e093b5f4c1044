import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";

export type Language = "zh-CN" | "en";

const group = z.record(z.string(), z.string());
const textsSchema = z.strictObject({
  names: z.strictObject({
    bot: z.string(),
    owner: z.string(),
    colleague: z.string(),
    group: z.string(),
    everyone: z.string(),
  }),
  starters: z.array(z.strictObject({ command: z.string(), hint: z.string() })),
  wrongToken: z.string(),
  page: group,
});
export type Texts = z.infer<typeof textsSchema>;

export function loadTexts(language: Language): Texts {
  // The package root is two folders up from src/playground, and three from dist/src/playground.
  const file = ["../..", "../../.."]
    .map((root) => new URL(`${root}/config/locales/playground/${language}.json`, import.meta.url))
    .find((candidate) => existsSync(candidate));
  if (!file) throw new Error(`config/locales/playground/${language}.json is missing`);
  return textsSchema.parse(JSON.parse(readFileSync(file, "utf8")));
}
