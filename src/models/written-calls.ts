import { isObject, readJson, withoutFence } from "./arguments.ts";
import { MARKDOWN_CODE } from "./thinking.ts";

// When a server's tool parser misses, the model's call arrives as text in its chat template's own notation.
// Every repeat in these patterns is bounded, and `cut` passes over a text once, so a stutter costs linear time.

export interface WrittenCall {
  name: string;
  input: unknown;
}

type Tags = [open: RegExp, close: RegExp];

const NAME = String.raw`([\w.-]{1,64})`;
const GAP = String.raw`\s{0,8}`;
/** DeepSeek's DSML mark, whose bars come single, doubled or spaced, or a prefix such as `minimax:`. */
const PREFIX = String.raw`(?:[｜|‖\s]{1,8}DSML[｜|‖\s]{1,8}|[a-z]{1,10}:)?`;

const pattern = (source: string): RegExp => new RegExp(source, "g");
const element = (name: string, attributes: string = ""): Tags => [
  pattern(`<${PREFIX}${name}${attributes}>`),
  pattern(`</${PREFIX}${name}>`),
];

const QWEN_PARAMETER = element("parameter", `=${NAME}`);
const XML_PARAMETER = element("parameter", ` name="${NAME}"[^<>/]{0,40}`);
const GLM_PARAMETER: Tags = [pattern(`<arg_key>${NAME}</arg_key>${GAP}<arg_value>`), pattern("</arg_value>")];

const NOTATIONS: [tags: Tags, read: (body: string, name: string) => WrittenCall | undefined][] = [
  // Qwen3-Coder and Seed, which put each value on lines of its own
  [
    element("function", `=${NAME}`),
    (body, name) => withParameters(name, body, QWEN_PARAMETER, (value) => value.replace(/^\n|\n$/g, "")),
  ],
  // DeepSeek's DSML, MiniMax and Claude
  [
    element("invoke", ` name="${NAME}"`),
    (body, name) => withParameters(name, body, XML_PARAMETER) ?? withJson(name, body),
  ],
  // DeepSeek V3
  [
    [pattern(`<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?${NAME}(?:<｜tool▁sep｜>)?`), /<｜tool▁call▁end｜>/g],
    (body, name) => withJson(name, body),
  ],
  // Kimi
  [
    [
      pattern(String.raw`<\|tool_call_begin\|>${GAP}functions\.${NAME}:\d{1,6}${GAP}<\|tool_call_argument_begin\|>`),
      /<\|tool_call_end\|>/g,
    ],
    (body, name) => withJson(name, body),
  ],
  // GLM
  [[pattern(`<tool_call>${GAP}${NAME}`), /<\/tool_call>/g], (body, name) => withParameters(name, body, GLM_PARAMETER)],
  // Hermes and Qwen
  [element("tool_call"), jsonCall],
];

/** Tags that only group calls. */
const WRAPPERS = pattern(
  String.raw`</?${PREFIX}(?:(?:function_|tool_)?calls|tool_call)>|<｜tool▁calls▁(?:begin|end)｜>|<\|tool_calls_section_(?:begin|end)\|>`,
);
/** A piece of any template's notation for calls, readable or not. */
const MARKUP = new RegExp(
  [
    String.raw`<[/｜|‖\s]{1,8}DSML`,
    "<[/｜|]{0,2}(?:[a-z]{1,10}[:_])?(?:tool|function)[_▁-]?(?:call|use|code)",
    `<${PREFIX}(?:invoke|function|parameter)(?:=| name=)|</?arg_(?:key|value)>`,
    String.raw`\[TOOL_(?:CALLS?|REQUEST)\]|<\|python_tag\|>|\bto=functions\.`,
  ].join("|"),
  "i",
);

const SPECIAL_TOKEN = /<[|｜][\w▁]{1,40}[|｜]>/;

/** The calls that a reply's text holds, and the prose around them. `tools` are the names on offer. */
export function callsInText(text: string, tools: string[]): { calls: WrittenCall[]; rest: string } {
  const whole = jsonCall(text);
  if (whole && tools.includes(whole.name)) return { calls: [whole], rest: "" };
  for (const [tags, read] of NOTATIONS) {
    const { blocks, rest } = cut(text, tags);
    const calls = blocks.flatMap(({ body, name }) => read(body, name) ?? []);
    // An article about tool calls has examples, but of other tools than ours.
    if (calls.length === blocks.length && calls.some(({ name }) => tools.includes(name)))
      return { calls, rest: rest.replace(WRAPPERS, "").trim() };
  }
  return { calls: [], rest: text };
}

/** Whether a text holds something meant as a call. In Markdown code, that takes the name of a tool on offer. */
export function looksLikeCall(text: string, tools: string[]): boolean {
  const prose = text.replace(new RegExp(MARKDOWN_CODE, "g"), " ");
  const tool = `(?:functions\\.)?(?:${tools.map((name) => name.replace(/\W/g, "\\$&")).join("|")})`;
  const has = (source: string, within: string, flags: string = ""): boolean => new RegExp(source, flags).test(within);
  return (
    MARKUP.test(prose) ||
    (SPECIAL_TOKEN.test(prose) && has(String.raw`\b${tool}\b`, prose)) ||
    has(
      String.raw`<${tool}[\s>]|\b${tool}${GAP}\(?\{${GAP}"|^[ []{0,8}(?:${tool}${GAP}[({]|Action: ${tool}\s)`,
      prose,
      "m",
    ) ||
    has(String.raw`\b${tool}\(${GAP}(?:["']|\w{1,30}${GAP}[=:])`, prose) ||
    has(String.raw`(?:invoke name="|<function=|<tool_call>${GAP})${tool}\b`, text) ||
    has(String.raw`^(?:\x60{3}\w{0,12}\n)?${tool}\(`, text) ||
    (has(`["'](?:name|tool|tool_name|function|action)["']${GAP}:${GAP}["']${tool}["']`, text) &&
      (withoutFence(text).startsWith("{") || /["'](?:arguments|args|parameters|params|\w{0,8}input)["']/.test(text)))
  );
}

/** Takes each pair of tags out of a text. An opening tag that is never closed stays in `rest`. */
function cut(text: string, [open, close]: Tags): { blocks: { name: string; body: string }[]; rest: string } {
  const blocks = [];
  let rest = "";
  let from = 0;
  for (;;) {
    open.lastIndex = from;
    const start = open.exec(text);
    close.lastIndex = open.lastIndex;
    const end = start && close.exec(text);
    if (!start || !end) return { blocks, rest: rest + text.slice(from) };
    blocks.push({ name: start[1] ?? "", body: text.slice(open.lastIndex, end.index) });
    rest += text.slice(from, start.index);
    from = close.lastIndex;
  }
}

/** `undefined` if anything is left over or one value runs into the next, since part of an argument would be lost. */
function withParameters(
  name: string,
  body: string,
  tags: Tags,
  tidy: (value: string) => string = (value) => value,
): WrittenCall | undefined {
  const { blocks, rest } = cut(body, tags);
  if (rest.trim() !== "" || blocks.some((block) => block.body.search(tags[0]) >= 0)) return undefined;
  return { name, input: Object.fromEntries(blocks.map((block) => [block.name, tidy(block.body)])) };
}

function withJson(name: string, body: string): WrittenCall | undefined {
  const input = readJson(body);
  return input === undefined ? undefined : { name, input };
}

function jsonCall(json: string): WrittenCall | undefined {
  const call = withoutFence(json).startsWith("{") ? readJson(json) : undefined;
  if (!isObject(call) || typeof call.name !== "string") return undefined;
  const { name, ...others } = call;
  return { name, input: call.arguments ?? call.parameters ?? call.input ?? others };
}
