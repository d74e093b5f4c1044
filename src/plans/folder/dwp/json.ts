import { sha256 } from "../../../store/files.ts";

// DWP hashes what Python's json.dumps writes, so this writes the same bytes.

/** A number in the form that Python gives it. JSON.parse forgets that `2.0` was a float. */
class Literal {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export function canonical(value: unknown): string {
  return write(value, undefined);
}

/** Without the newline that ends a file. */
export function pretty(value: unknown): string {
  return write(value, "\n");
}

export function prettyFile(value: unknown): string {
  return `${pretty(value)}\n`;
}

export function contractIdOf(contract: object): string {
  return sha256(canonical({ ...contract, contract_id: undefined }));
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const MARK = "\u0000number";

/** For a contract that another program wrote. */
export function contractIdOfText(text: string): string {
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : JSON.stringify({ [MARK]: token }),
  );
  return contractIdOf(JSON.parse(marked, (_key, value) => (value?.[MARK] ? asPython(value[MARK]) : value)));
}

function asPython(token: string): Literal {
  if (!/[.eE]/.test(token)) return new Literal(String(BigInt(token)));
  const number = Number(token);
  const [digits, power] = number.toExponential().split("e");
  const exponent = Number(power);
  if (exponent < -4 || exponent >= 16) {
    return new Literal(`${digits}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`);
  }
  return new Literal(Object.is(number, -0) ? "-0.0" : `${number}${Number.isInteger(number) ? ".0" : ""}`);
}

function write(value: unknown, margin: string | undefined): string {
  if (value instanceof Literal) return value.text;
  if (typeof value === "string") return quote(value);
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const inner = margin && `${margin}  `;
  const items = Array.isArray(value)
    ? value.map((item) => write(item, inner))
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, item]) => `${quote(key)}${inner ? ": " : ":"}${write(item, inner)}`);
  const body = inner && items.length > 0 ? `${inner}${items.join(`,${inner}`)}${margin}` : items.join(",");
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

function quote(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\u007f-\uffff]/g, escaped);
}
