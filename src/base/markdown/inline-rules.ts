import type { MarkdownIt, StateInline } from "markdown-it";

// Where CommonMark misreads a line as people write it, above all in Chinese. A sign in doubt stays a sign.

const WORD = /[\p{L}\p{N}]/u;
const LATIN = /[a-z\d]/i;
const OPERAND_END = /[\p{L}\p{N})）\]%％°℃"”]/u;
const CLOSING_MARK = /[\s，。、；：！？）】》”,;:)]/;
const OPENING_MARK = /[\s（【《“(]/;

/** Whether a run of `*`, `_` or `~` may open and close emphasis. */
function sidesOf(source: string, start: number, end: number): { opens: boolean; closes: boolean } {
  const [sign, length] = [source[start], end - start];
  const [before, after] = [source[start - 1] ?? " ", source[end] ?? " "];
  // 138****1234, a blank to fill in, __init__
  const isLiteral =
    length > (sign === "*" ? 3 : 2) || (sign === "_" && /^__[a-z]+__/.test(source.slice(start, end + 30)));
  if (isLiteral) return { opens: false, closes: false };
  const opens = !CLOSING_MARK.test(after);
  const closes = !OPENING_MARK.test(before);
  // 30*40*50, 长*宽*高, snake_case, *.md,*.txt
  if (length === 1 || sign === "_")
    return {
      opens: opens && !OPERAND_END.test(before),
      closes: closes && !WORD.test(after) && !/^\.\w/.test(source.slice(end, end + 2)),
    };
  return {
    // 2**10, 3~~5
    opens: opens && !(LATIN.test(before) && LATIN.test(after)),
    // `**结论： **可行`
    closes:
      (closes && !/^\d\d$/.test(before + after)) || (before === " " && /[：。！？]/.test(source[start - 2] ?? "")),
  };
}

/** Chinese belongs to an address only as a whole step of its path or a whole value: /item/北京, ?q=北京. */
const ADDRESS =
  /https?:\/\/[a-z\d][\w.:@-]*(?:[/?#](?:[\w.~:/?#@!$&+,;=%-]|\([\w.%-]*\)|(?<=\w[=#]|[^/]\/[\w.-]+\/)\p{Script=Han}+)*)?/iuy;

/** The web address that starts here, if one does. GFM would run on to the next space, which Chinese may never have. */
export function addressAt(text: string, start: number): string | undefined {
  ADDRESS.lastIndex = start;
  const found = ADDRESS.exec(text)?.[0];
  let length = found?.length ?? 0;
  while (found && ".,:;!?~_".includes(found.charAt(length - 1))) length--;
  return found?.slice(0, length);
}

/** The parser stops at the colon, so the scheme has already been taken as text. */
function bareAddress(state: StateInline, silent: boolean): boolean {
  if (silent || state.linkLevel > 0 || !state.src.startsWith("://", state.pos)) return false;
  const scheme = /https?$/i.exec(state.src.slice(Math.max(state.pos - 5, 0), state.pos))?.[0];
  const address = scheme && state.pending.endsWith(scheme) && addressAt(state.src, state.pos - scheme.length);
  if (!scheme || !address) return false;
  state.pending = state.pending.slice(0, -scheme.length);
  state.push("address", "", 0).content = address;
  state.pos += address.length - scheme.length;
  return true;
}

function matchAt(pattern: RegExp, { src, pos, posMax }: StateInline): RegExpExecArray | undefined {
  pattern.lastIndex = pos;
  const match = pattern.exec(src);
  return match && pattern.lastIndex <= posMax ? match : undefined;
}

function tokenFor(type: string, pattern: RegExp): (state: StateInline, silent: boolean) => boolean {
  return (state, silent) => {
    const found = matchAt(pattern, state)?.[0];
    if (!found) return false;
    if (!silent) state.push(type, "", 0).content = found;
    state.pos += found.length;
    return true;
  };
}

export function inlineRules(parser: MarkdownIt): void {
  parser.inline.State = class extends parser.inline.State {
    override scanDelims(start: number): ReturnType<StateInline["scanDelims"]> {
      let end = start;
      while (end < this.posMax && this.src[end] === this.src[start]) end++;
      const { opens, closes } = sidesOf(this.src, start, end);
      return { can_open: opens, can_close: closes, length: end - start };
    }
  };
  const { ruler } = parser.inline;
  ruler.after("text", "address", bareAddress);
  ruler.after("link", "footnote_mark", tokenFor("footnote_mark", /\[\^[^[\]\s]{1,50}\]/y));
  ruler.after("autolink", "tag", tokenFor("tag", /<\/?[a-z][a-z\d]*(?:\s[^<>]*|\/)?>|<!--[^<>]*-->/iy));
}
