import { readFileSync } from "node:fs";
import { z } from "zod";
import { shipped } from "../base/paths.ts";

export type Language = "zh-CN" | "en";

const group = z.record(z.string(), z.string());
const textsSchema = z.strictObject({
  names: z.strictObject({
    bot: z.string(),
    owner: z.string(),
    colleague: z.string(),
    manager: z.string(),
    group: z.string(),
    everyone: z.string(),
  }),
  starters: z.array(z.strictObject({ command: z.string(), hint: z.string() })),
  wrongToken: z.string(),
  page: group,
});
export type Texts = z.infer<typeof textsSchema>;

export function loadTexts(language: Language): Texts {
  const file = shipped("locales", "playground", `${language}.json`);
  return textsSchema.parse(JSON.parse(readFileSync(file, "utf8")));
}
