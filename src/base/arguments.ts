import { parseArgs } from "node:util";
import { Refusal } from "./refusal.ts";
import { probablyMeant } from "./text/nearest.ts";

export interface Syntax {
  name: string;
  /** As shown in help, such as `ID [REASON...]`. Brackets make one optional, and dots let it repeat. */
  operands?: string;
  /** A flag's placeholder, such as `ID`; `ID...` if it can repeat, `IDS...` if it takes all the words after it, and empty if it takes none. */
  flags?: Record<string, string>;
  /** Flags that Hermes Kanban has and we do not. They are refused as that, not as slips. */
  unsupported?: string[];
}

export function usageOf({ name, operands, flags = {} }: Syntax): string {
  const options = Object.entries(flags).map(([flag, value]) => `[--${flag}${value && ` ${value}`}]`);
  return [name, operands, ...options].filter(Boolean).join(" ");
}

/** A command line checked against its syntax. Whatever is wrong with it is a refusal whose code starts with `usage_`. */
export class Arguments {
  readonly operands: string[] = [];
  readonly #values = new Map<string, string[]>();

  constructor(syntax: Syntax, argv: string[], isShell: boolean = true) {
    const flags = syntax.flags ?? {};
    const usage = usageOf(syntax);
    // In a chat, a slip in the operands is no occasion to list flags.
    const operandUsage = isShell ? usage : usageOf({ ...syntax, flags: {} });
    const options = Object.fromEntries(
      Object.entries(flags).map(([flag, value]) => [
        flag,
        { type: value ? ("string" as const) : ("boolean" as const) },
      ]),
    );
    let gathering = this.operands;
    // As in Hermes, "- fixed it" and "-5%" are text. The parser sees a stand-in, and the value comes from `argv`.
    const args = argv.map((arg) => (/^-(?!-[\w-]+=)(\d|.*\s)/s.test(arg) ? "text" : arg));
    for (const parsed of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
      const isApart = parsed.kind === "positional" || (parsed.kind === "option" && parsed.inlineValue === false);
      const token = isApart
        ? { ...parsed, value: argv[parsed.index + Number(parsed.kind === "option")] as string }
        : parsed;
      // Node has already replaced any bytes that were not UTF-8, so the text cannot be saved here.
      if (token.kind !== "option-terminator" && token.value?.includes("\ufffd") && isShell)
        throw new Refusal("usage_not_utf8");
      if (token.kind === "positional") gathering.push(token.value);
      if (token.kind !== "option") continue;
      const flag = token.rawName;
      if (syntax.unsupported?.includes(token.name)) throw new Refusal("usage_unsupported", { name: flag });
      if (!Object.hasOwn(flags, token.name)) {
        const meant = probablyMeant(token.name, Object.keys(flags));
        throw new Refusal(meant ? "usage_mistyped_flag" : "usage_unknown_flag", { flag, meant: `--${meant}`, usage });
      }
      // `--body --json` has lost its value; `--body=--json` means it.
      const swallowedFlag = !token.inlineValue && /^--[a-z][a-z-]*$/.test(token.value ?? "");
      if (flags[token.name] && (token.value === undefined || swallowedFlag))
        throw new Refusal("usage_flag_needs_value", { flag });
      if (!flags[token.name] && token.value !== undefined) throw new Refusal("usage_flag_takes_none", { flag });
      this.#values.set(token.name, [...this.list(token.name), token.value ?? ""]);
      gathering = flags[token.name] === "IDS..." ? this.list(token.name) : this.operands;
    }
    const wanted = syntax.operands?.split(" ") ?? [];
    if (this.operands.length < wanted.filter((operand) => !operand.startsWith("[")).length) {
      throw new Refusal("usage_too_few", { usage: operandUsage });
    }
    const extra = wanted.some((operand) => operand.includes("...")) ? undefined : this.operands[wanted.length];
    if (extra !== undefined) throw new Refusal("usage_too_many", { extra, usage: operandUsage });
  }

  has(flag: string): boolean {
    return this.#values.has(flag);
  }

  text(flag: string): string | undefined {
    return this.list(flag).at(-1);
  }

  list(flag: string): string[] {
    return this.#values.get(flag) ?? [];
  }

  required(flag: string): string {
    const value = this.text(flag);
    if (!value) throw new Refusal("usage_flag_required", { flag: `--${flag}` });
    return value;
  }

  choice<Choice extends string>(flag: string, choices: readonly Choice[]): Choice | undefined {
    const value = this.text(flag);
    if (value === undefined || choices.includes(value as Choice)) return value as Choice | undefined;
    throw new Refusal("usage_bad_choice", { flag: `--${flag}`, value, choices: [...choices] });
  }

  number(flag: string, least: number = Number.MIN_SAFE_INTEGER): number | undefined {
    const typed = this.text(flag)?.normalize("NFKC");
    if (typed === undefined) return undefined;
    if (/^[-+]?\d{1,15}(\.\d+)?$/.test(typed) && Number(typed) >= least) return Number(typed);
    throw new Refusal("usage_bad_number", { flag: `--${flag}`, value: typed });
  }

  integer(flag: string, least?: number): number | undefined {
    const value = this.number(flag, least);
    if (value === undefined || Number.isInteger(value)) return value;
    throw new Refusal("usage_bad_number", { flag: `--${flag}`, value });
  }

  /** The operands from this one on, as one text. */
  words(from: number): string {
    return this.operands.slice(from).join(" ");
  }
}
