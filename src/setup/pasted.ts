const LABEL =
  /^(export\s+)?([A-Z][A-Z0-9]*_[A-Z0-9_]+|KEY|A(?:pp|PP|PI|pi)[ _]?(?:ID|Id|Secret|Key|key)|app_(?:id|secret)|api_key)\s*(=(?!=*$)|:)\s*/;
const QUOTES = /^["'`“”‘’「」\s]+|["'`“”‘’「」\s,;。]+$/g;

/** A value as it was meant, from a console, a chat message or a line of another `.env`. */
export function cleanPasted(typed: string): string {
  const visible = typed.normalize("NFKC").replace(/\p{Cf}/gu, "");
  return visible
    .replace(QUOTES, "")
    .replace(LABEL, "")
    .replace(QUOTES, "")
    .replace(/^Bearer\s+/i, "");
}

/** Fit for an HTTP header and for one line of `.env`. A row of stars is the console's mask, copied by mistake. */
export function isToken(value: string): boolean {
  return /^[!-~]+$/.test(value) && !/["'`\\]|\*{3}/.test(value);
}
