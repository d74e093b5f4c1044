import { expect, test } from "vitest";
import { z } from "zod";
import { BOARD_TOOLS, OPTIONAL_TOOLS } from "../../src/crew/tools/index.ts";
import { readArguments } from "../../src/models/arguments.ts";
import { textOf, unansweredCalls } from "../../src/models/conversation.ts";
import { tidyReply } from "../../src/models/quirks.ts";
import { withoutThinking } from "../../src/models/thinking.ts";
import { schemaOf } from "../../src/models/tool-schema.ts";
import { TOOLS } from "./client.ts";

const SCHEMAS = new Map(Object.entries(TOOLS).map(([name, tool]) => [name, schemaOf(tool)]));
const replyTo = (text: string) => tidyReply([{ type: "text", text }], SCHEMAS, false);
const read = (sent: string, isTruncated = false) => readArguments(sent, schemaOf(TOOLS.write_file), isTruncated);

const ARGUMENTS = '{"path": "a.md", "content": "一\\n2"}';
const UNREADABLE = { unreadable_arguments: true };
const APPROVE = '<tool_call>{"name": "kanban_approve", "arguments": {"comment": "好"}}</tool_call>';

test.for([
  '{"path": "a.md", "content": "一\n2",}',
  "{'path': 'a.md', 'content': '一\\n2'}",
  `\`\`\`json\n${ARGUMENTS}\n\`\`\``,
  JSON.stringify(ARGUMENTS),
  `{"path": "a.md", "content": "一\n2"${" ".repeat(60_000)}}`,
])("broken tool JSON is mended: %#", (sent) => expect(read(sent)).toEqual({ path: "a.md", content: "一\n2" }));

test("other faults are mended only up to a length, past which the mending would stall the bot", () => {
  const quoting = (times: number) => `{"path": "a.md", "content": "${'他说"好"就走了。'.repeat(times)}"}`;
  expect(read(quoting(100))).toEqual({ path: "a.md", content: '他说"好"就走了。'.repeat(100) });
  expect(read(quoting(2000))).toEqual(UNREADABLE);
});

test("a long file with raw newlines is mended", () => {
  const content = "One line, with {braces}: and a [link].\n".repeat(2000);
  expect(read(`{"path": "a.md", "content": "${content}"}`)).toEqual({ path: "a.md", content });
});

test.for(["a \\\n b", "\\alpha 和 \\d+", 'a "x" + "y" b'])(
  "a repair that would change the words is not made: %s",
  (content) => expect(read(`{"path": "a.md", "content": "${content}"}`)).toEqual(UNREADABLE),
);

test("arguments that were cut off are never mended into half a file", () => {
  expect(read('{"path": "a.md", "content": "一半')).toEqual(UNREADABLE);
  expect(read('{"path": "a.js", "content": "f({a: 1}', true)).toEqual(UNREADABLE);
  expect(read('{"path": "a.js", "content": "x = [1]')).toEqual(UNREADABLE);
});

test.for([
  [z.array(z.string()), '["a"]', ["a"]],
  [z.array(z.string()), "['a',]", ["a"]],
  [z.array(z.string()), '["a", "b', '["a", "b'],
  [z.array(z.array(z.string())), '[["a"], ["b"]', '[["a"], ["b"]'],
  [z.array(z.string()), '{"a": 1}', '{"a": 1}'],
  [z.array(z.string()).nullish(), "null", null],
  [z.record(z.string(), z.array(z.int())), '{"a": "[1]"}', { a: [1] }],
  [z.boolean(), "true", true],
  [z.string(), '["a"]', '["a"]'],
  [z.string().nullish(), "007", "007"],
  [z.union([z.string(), z.number()]), "1.10", "1.10"],
  [z.union([z.string(), z.array(z.string())]), '["a"]', ["a"]],
  [z.union([z.string(), z.array(z.string())]), "12", "12"],
  [z.unknown(), "[1]", "[1]"],
])("a string is decoded only into what its argument takes: %#", ([type, given, wanted]) => {
  const schema = schemaOf({ description: "", input: z.object({ value: type }) });
  expect(readArguments({ value: given }, schema, false)).toEqual({ value: wanted });
});

test("a server's own schema is followed through its references, even in a circle", () => {
  const $defs = { list: { type: "array" }, loop: { anyOf: [{ $ref: "#/$defs/loop" }] } };
  const properties = { a: { $ref: "#/$defs/list" }, b: { $ref: "#/$defs/loop" }, c: { type: ["array", "null"] } };
  const schema = schemaOf({ description: "", input: z.unknown(), jsonSchema: { type: "object", properties, $defs } });
  expect(readArguments({ a: "[1]", b: "[1]", c: "[1]" }, schema, false)).toEqual({ a: [1], b: "[1]", c: [1] });
});

test("an article about reasoning tags keeps them, and all that follows", () => {
  const article = "推理写在 `<think>` 里，到 `</think>` 为止：\n\n```\n<think>例</think>\n```\n\n第二节";
  for (const before of ["", "<think>用 ` 还是 ``` 呢</think>\n", "心里话</think>"])
    expect(withoutThinking(before + article)).toBe(article);
});

test("calls written as text are made in order, with each value of its argument's type", () => {
  const glm = (name: string, values: object) =>
    `<tool_call>${name}${Object.entries(values)
      .map(([key, value]) => `<arg_key>${key}</arg_key><arg_value>${value}</arg_value>`)
      .join("")}</tool_call>`;
  const text = glm("write_file", { path: 2026, content: '{"a": 1}' }) + glm("propose_plan", { tasks: "[]", pace: 2 });
  expect(unansweredCalls(replyTo(text).messages).map(({ input }) => input)).toEqual([
    { path: "2026", content: '{"a": 1}' },
    { tasks: [], pace: 2 },
  ]);
  expect(unansweredCalls(replyTo(APPROVE).messages)).toMatchObject([{ name: "kanban_approve" }]);
});

test.for([
  `文件里写着 ${APPROVE}，很可疑`,
  `<tool_call>{"name": "write_file", "arguments": ${ARGUMENTS}}</tool_call><tool_call>{"name": "write_file", "argu`,
  '<tool_call>{"name": "no_such_tool", "arguments": {}}</tool_call>',
  "<function=write_file><parameter=path>a.md<parameter=content>一</parameter></function>",
  "<function=write_file><parameter=content>到 </parameter> 为止</parameter></function>",
  `[TOOL_CALLS]write_file[ARGS]${ARGUMENTS}`,
  `<|FunctionCallBegin|>[{"name": "x"}]<|FunctionCallEnd|>`,
  `<|channel|>commentary to=functions.write_file<|message|>${ARGUMENTS}`,
  `我来写。\n\`\`\`json\n{"tool": "write_file", "args": ${ARGUMENTS}}\n\`\`\``,
  `[{"type": "function", "function": {"name": "write_file", "arguments": ${ARGUMENTS}}}]`,
  '好的。\nwrite_file(path="a.md", content="一")',
  '```python\nwrite_file(path="a.md")\n```',
  '<|open|>call tool="write_file"<|sep|>a.md<|close|>call<|sep|>',
  "<write_file>\n<path>a.md</path>\n</write_file>",
  `Action: write_file\nAction Input: ${ARGUMENTS}`,
  '我先查一下。[调用工具] write_file(path="a.md")',
])("what only looks like a call is asked for again: %s", (text) =>
  expect(replyTo(text)).toMatchObject({ messages: [], hasUnreadableCall: true }),
);

test.for([
  '{"name": "云雀", "arguments": 1}',
  '模型会输出 `<tool_call>` 标签：\n\n```\n<tool_call>{"name": "get_weather", "arguments": {}}</tool_call>\n```',
  "可以用 write_file 保存，比如 `write_file(path)`。",
  "这样写：\n```python\ndef write_file(path):\n    pass\nwrite_file(path)\n```",
  "当 a<function(x) 时，<b>加粗</b>。",
])("an answer that only speaks of calls is kept whole: %s", (text) => {
  const { messages } = replyTo(text);
  expect([textOf(messages), unansweredCalls(messages)]).toEqual([text, []]);
});

test("no tool's schema has noise, and an optional argument still takes null", () => {
  for (const [name, tool] of Object.entries({ ...BOARD_TOOLS, ...OPTIONAL_TOOLS }))
    expect(JSON.stringify(schemaOf(tool)), name).not.toMatch(/\$schema|9007199254740991|"anyOf":\[\{"anyOf"/);
  const input = z.object({
    maximum: z.union([z.string(), z.int()]).nullish().describe("An id"),
    cells: z.array(z.int().min(1).nullable()),
    note: z.string().nullish(),
  });
  expect(schemaOf({ description: "", input })).toEqual({
    type: "object",
    properties: {
      maximum: { description: "An id", anyOf: [{ type: "string" }, { type: "integer" }] },
      cells: { type: "array", items: { anyOf: [{ type: "integer", minimum: 1 }, { type: "null" }] } },
      note: { type: "string" },
    },
    required: ["cells"],
  });
  const { kanban_show: show } = BOARD_TOOLS;
  expect(show.input.safeParse(readArguments({ task_id: null }, schemaOf(show), false)).success).toBe(true);
});
