// Text goes back to the disk as whoever reads the file expects it.

export const BYTE_ORDER_MARK = "\ufeff";

type Encoder = (text: string) => Buffer | undefined;

const utf8: Encoder = (text) => Buffer.from(text);
const utf16le = (text: string): Buffer => Buffer.from(text, "utf16le");
const utf16be: Encoder = (text) => utf16le(text).swap16();
const marked =
  (encode: Encoder): Encoder =>
  (text) =>
    encode(BYTE_ORDER_MARK + text);

let gbkCodes: Map<string, number[]> | undefined;

/** Node only decodes GBK, so its table is read backwards. */
const gbk: Encoder = (text) => {
  if (!gbkCodes) {
    const decoder = new TextDecoder("gb18030");
    gbkCodes = new Map(Array.from({ length: 0x80 }, (_, code) => [String.fromCharCode(code), [code]]));
    for (let lead = 0xfe; lead >= 0x81; lead--)
      for (let trail = 0x40; trail <= 0xfe; trail++)
        if (trail !== 0x7f) gbkCodes.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
  }
  const codes = Array.from(text, (character) => gbkCodes?.get(character));
  return codes.includes(undefined) ? undefined : Buffer.from(codes.flat() as number[]);
};

const ENCODERS = [utf8, marked(utf8), marked(utf16le), marked(utf16be), utf16le, utf16be, gbk];

/** `edited` in the encoding of `bytes`, which read as `text`. Where that cannot hold it, UTF-8 with a mark that says so. */
export function encodeAsBefore(bytes: Buffer, text: string, edited: string): Buffer {
  const encode = ENCODERS.find((candidate) => candidate(text)?.equals(bytes));
  return encode?.(edited) ?? Buffer.from(BYTE_ORDER_MARK + edited);
}
