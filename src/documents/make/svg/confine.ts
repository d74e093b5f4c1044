import { quoteStart } from "../text.ts";
import type { SvgTag, SvgToken } from "./source.ts";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * Rewrites the tokens in place so that they refer to nothing outside themselves, and returns warnings.
 * This is the first of two fences: librsvg, given a buffer and so no base URL, also loads nothing but `data:` URLs.
 */
export async function confine(tokens: SvgToken[], inline: (reference: string) => Promise<string>): Promise<string[]> {
  const warnings = new Set<string>();
  let inStyle = false;
  for (const token of tokens) {
    if (token.kind === "text") {
      if (inStyle) token.text = confineCss(token.text, warnings);
      continue;
    }
    inStyle = token.kind === "open" && token.name === "style";
    if (token.kind === "close") continue;
    if (/(?:^|:)include$/.test(token.name)) {
      throw new Error("XInclude is not allowed. Put the content in the SVG itself.");
    }
    if (token.name === "foreignObject") {
      warnings.add("<foreignObject> is not drawn. Use <text>, with a <tspan> for each line.");
    }
    const reference = (token.attributes.get("href") ?? token.attributes.get("xlink:href"))?.trim();
    confineAttributes(token, warnings);
    if (!reference || token.name === "a") continue;
    if (reference.startsWith("#")) token.attributes.set("href", reference);
    else if (token.name === "image" || token.name === "feImage") token.attributes.set("href", await inline(reference));
    else warnings.add(`<${token.name}> may only refer to an #id of this SVG, so ${quoteStart(reference)} was ignored.`);
  }
  return [...warnings];
}

function confineAttributes({ name: element, attributes }: SvgTag, warnings: Set<string>): void {
  for (const [name, value] of attributes) {
    if (/(?:^|:)href$|^xml:base$/.test(name)) attributes.delete(name);
    else attributes.set(name, confineCss(value, warnings));
  }
  if (element === "svg") attributes.set("xmlns", SVG_NAMESPACE);
}

function confineCss(css: string, warnings: Set<string>): string {
  const confined = css
    .replace(/@import\s*(?:url\([^)]*\)|"[^"]*"|'[^']*')?[^;\n]*;?|@font-face\s*\{[^}]*\}?/gi, "")
    .replace(/url\((?!\s*["']?#)[^)]*\)?/gi, "none");
  if (confined !== css) {
    warnings.add(
      "CSS cannot load fonts, styles or pictures, so those were ignored. Use sans-serif or serif, and <image>.",
    );
  }
  return confined;
}
