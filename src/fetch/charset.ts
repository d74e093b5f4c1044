const MARKS: [hex: string, encoding: string][] = [
  ["efbbbf", "utf-8"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
];

/** Decodes by byte-order mark, header, the page's own declaration or trial, passing over a label that cannot be true. */
export function decodePage(bytes: Buffer, contentType: string): string {
  const marked = MARKS.find(([hex]) => bytes.toString("hex", 0, 3).startsWith(hex));
  if (marked) return new TextDecoder(marked[1]).decode(bytes);

  const start = bytes.toString("latin1", 0, 4096);
  const header = encodingOf(/charset\s*=\s*["']?([\w-]+)/i.exec(contentType));
  const meta = encodingOf(/<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i.exec(start));
  if (header?.startsWith("utf-16")) return new TextDecoder(header).decode(bytes);

  // Other encodings hardly ever pass as UTF-8, while UTF-8 often passes as GBK. Servers send Latin-1 by default,
  // and it fits any bytes, so the page's own word goes before it.
  const labels = (header === "windows-1252" ? [meta, header] : [header, meta]).filter(
    (label): label is string => label !== undefined && !label.startsWith("utf-16"),
  );
  let best = { text: "", faults: Number.POSITIVE_INFINITY };
  for (const encoding of new Set(["utf-8", ...labels, "gb18030"])) {
    const text = new TextDecoder(encoding).decode(bytes);
    const faults = text.length - text.replaceAll("\ufffd", "").length;
    // A teaser cut in the middle of a character does not make the encoding wrong.
    if (faults * 50 <= text.replace(/[\0-\x7f]+/g, "").length) return text;
    if (faults < best.faults) best = { text, faults };
  }
  return best.text;
}

function encodingOf(match: RegExpExecArray | null): string | undefined {
  if (!match) return undefined;
  try {
    const { encoding } = new TextDecoder(match[1]);
    // Pages labelled GB2312 or GBK use the whole of GB18030.
    return encoding === "gbk" ? "gb18030" : encoding;
  } catch {
    return undefined;
  }
}
