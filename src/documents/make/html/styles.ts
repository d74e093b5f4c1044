import { type Brand, fontFamily, schemeOf } from "../brand.ts";
import { escapeXml } from "../text.ts";

const HOUSE_COLOUR = "1f6f5c";

const MONOSPACE = "font-family:Menlo,Consolas,monospace";
const CELL = "padding:8px 10px;border:1px solid #e2e2e2;min-width:3em";

export type HtmlStyles = Record<
  keyof typeof PLAIN | "h2" | "h3" | "strong" | "link" | "mark" | "marker" | "quote",
  string
>;

const PLAIN = {
  page: "max-width:677px;margin:0 auto;padding:20px 16px;background:#fff",
  article: "font-size:16px;line-height:1.8;letter-spacing:0.5px;color:#333;overflow-wrap:anywhere;text-align:left",
  paragraph: "margin:0 0 18px",
  tight: "margin:0 0 6px",
  h4: "margin:20px 0 8px;font-size:16px;font-weight:bold",
  item: "padding-left:1.7em",
  code: `${MONOSPACE};font-size:14px;padding:2px 4px;border-radius:3px;background:#f3f3f3`,
  codeBlock: `${MONOSPACE};margin:0 0 18px;padding:12px 14px;font-size:13px;line-height:1.6;letter-spacing:0;border-radius:6px;background:#f6f7f8;overflow-x:auto;white-space:nowrap`,
  scroller: "margin:0 0 18px;overflow-x:auto",
  table: "width:100%;border-collapse:collapse;font-size:14px;line-height:1.6;letter-spacing:0;overflow-wrap:normal",
  th: `${CELL};background:#f6f7f8;font-weight:bold`,
  td: CELL,
  picture: "display:block;max-width:100%;height:auto;margin:0 auto;border-radius:4px",
  caption: "display:block;margin-top:6px;font-size:13px;color:#777;text-align:center",
  rule: "margin:28px 0;border:0;border-top:1px solid #e2e2e2",
  notes:
    "margin-top:28px;padding-top:12px;border-top:1px solid #e2e2e2;font-size:13px;line-height:1.6;letter-spacing:0;color:#777",
};

/** Sized for a phone. `chosen` is a colour for this page alone, as #RRGGBB. */
export function htmlStyles(brand: Brand, chosen: string | undefined): HtmlStyles {
  const scheme = schemeOf(brand.colours.length > 0 ? brand.colours : [HOUSE_COLOUR]);
  const [accent, bar] = [chosen ?? `#${scheme.accent.toLowerCase()}`, chosen ?? `#${scheme.main.toLowerCase()}`];
  const hasFonts = Boolean(brand.fonts.latin ?? brand.fonts.chinese);
  return {
    ...PLAIN,
    article: hasFonts ? `${PLAIN.article};font-family:${escapeXml(fontFamily(brand))}` : PLAIN.article,
    h2: `margin:34px 0 16px;padding-left:10px;border-left:4px solid ${bar};font-size:19px;line-height:1.4;font-weight:bold;color:#222`,
    h3: `margin:24px 0 10px;font-size:17px;line-height:1.5;font-weight:bold;color:${accent}`,
    strong: `font-weight:bold;color:${accent}`,
    link: "color:#576b95;text-decoration:none",
    mark: `font-size:11px;line-height:0;color:${accent}`,
    marker: `display:inline-block;min-width:1.7em;margin-left:-1.7em;color:${accent}`,
    quote:
      "margin:0 0 18px;padding:12px 14px 6px;border-left:3px solid #d5d5d5;background:#f8f8f8;font-size:15px;color:#666",
  };
}
