import { createHash } from "node:crypto";

// The three APIs on which models are served: how each carries a conversation, what it refuses, and how it streams.
// test/models/provider-behaviour.ts has the sources of the rules that are one provider's own.

export interface Answer {
  calls: { id: string; name: string; json: string }[];
  text?: string;
  reasoning?: string;
  /** In the words of Chat Completions. `null` sends none. */
  finish: string | null;
  usage: object | null;
}

interface Api {
  /** The conversation as Chat Completions would carry it, so that one script serves every API. */
  read(body): { messages; tools: { name: string; parameters }[] };
  refusal(body): string | undefined | false;
  /** The last event is the one that ends the answer. */
  events(answer: Answer, body): object[];
}

const textOf = (content) => (typeof content === "string" ? content : content.map(({ text }) => text ?? "").join(""));
const digest = (value) =>
  createHash("sha256")
    .update(JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner)))
    .digest("hex");

const chat: Api = {
  read: ({ messages, tools = [] }) => ({ messages, tools: tools.map((tool) => tool.function) }),
  refusal({ model, messages, tools, reasoning_effort: effort, max_tokens: limit }) {
    const callers = messages.filter((message) => message.tool_calls?.length);
    if (/^deepseek/.test(model)) {
      const lacks = ({ reasoning_content: text }) => (/-pro/.test(model) ? !text : typeof text !== "string");
      return callers.some(lacks) && "The `reasoning_content` in the thinking mode must be passed back to the API.";
    }
    if (/^kimi/.test(model) && callers.some((message) => !message.reasoning_content))
      return "thinking is enabled but reasoning_content is missing in assistant tool call message at index 2";
    if (/^gpt-6(-astra|\.1-sol)/.test(model) && effort === "none")
      return "Unsupported value: 'reasoning_effort' does not support 'none' with this model.";
    if (/^gpt-(6|5\.6)/.test(model) && tools && effort !== "none")
      return `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`;
    if (/^doubao-1-5-pro/.test(model) && limit > 12_288)
      return `The parameter \`max_tokens\` specified in the request are not valid: integer above maximum value, expected a value <= 12288, but got ${limit} instead.`;
    return undefined;
  },
  events({ calls, text = "", reasoning, finish, usage }) {
    const tool_calls = calls.map(({ id, name, json }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: json },
    }));
    return [
      {
        choices: [{ index: 0, delta: { role: "assistant", content: text, reasoning_content: reasoning, tool_calls } }],
      },
      { choices: [{ index: 0, delta: {}, finish_reason: finish }], usage },
    ];
  },
};

/** A thinking block is bound to its own text and to all that came before it. */
const signatureOf = (thinking: string, { system, tools }, before) => digest([thinking, system, tools, before]);
const STOP_REASONS = { stop: "end_turn", tool_calls: "tool_use", length: "max_tokens" };

const anthropic: Api = {
  read: ({ system, messages, tools }) => ({
    tools: tools.map(({ name, input_schema }) => ({ name, parameters: input_schema })),
    messages: [
      { role: "system", content: textOf(system) },
      ...messages.flatMap(({ role, content }) => {
        const ofType = (wanted: string) => content.filter(({ type }) => type === wanted);
        const calls = ofType("tool_use").map(({ id, input }) => ({
          id,
          function: { arguments: JSON.stringify(input) },
        }));
        if (role === "assistant") return { role, content: textOf(content), tool_calls: calls };
        return content.map((block) =>
          block.type === "tool_result"
            ? { role: "tool", tool_call_id: block.tool_use_id, content: textOf(block.content) }
            : { role, content: block.text ?? `[${block.type}]` },
        );
      }),
    ],
  }),
  refusal(body) {
    if (!body.max_tokens) return "max_tokens: Field required";
    for (const [at, { content }] of body.messages.entries())
      for (const { type, id, text, thinking, signature } of content) {
        if (type === "text" && text.trim() === "") return "messages: text content blocks must be non-empty";
        if (type === "tool_use" && !/^[\w-]+$/.test(id))
          return `messages.${at}.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'`;
        if (type === "thinking" && signature !== signatureOf(thinking, body, body.messages.slice(0, at)))
          return `messages.${at}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
      }
    return undefined;
  },
  events({ calls, text, reasoning: thinking, finish }, body) {
    const blocks = [
      thinking !== undefined && [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature: signatureOf(thinking, body, body.messages) },
      ],
      text && [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ],
      ...calls.map(({ id, name, json }) => [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: json },
      ]),
    ].filter(Array.isArray);
    return [
      { type: "message_start", message: { id: "m", usage: { input_tokens: 10, cache_read_input_tokens: 90 } } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: STOP_REASONS[finish] ?? finish }, usage: { output_tokens: 20 } },
      { type: "message_stop" },
    ];
  },
};

const seal = (id: string) => digest(id).repeat(20);
let itemCount = 0;

const responses: Api = {
  read({ input, tools }) {
    const messages = [];
    for (const { type, role, content, call_id: id, arguments: json, output } of input) {
      if (role) messages.push({ role: role === "developer" ? "system" : role, content: textOf(content) });
      if (type === "function_call_output") messages.push({ role: "tool", tool_call_id: id, content: output });
      if (type !== "function_call") continue;
      if (messages.at(-1).role !== "assistant") messages.push({ role: "assistant", content: "" });
      messages.at(-1).tool_calls = [...(messages.at(-1).tool_calls ?? []), { id, function: { arguments: json } }];
    }
    return { messages, tools };
  },
  // This server stores nothing, as with `store: false`.
  refusal: ({ input }) =>
    input.some(
      ({ type, id, encrypted_content: sealed }) =>
        type === "item_reference" || (type === "reasoning" && sealed !== seal(id)),
    ) && "The item was not found, or its encrypted content could not be verified.",
  events({ calls, text, reasoning, finish }, { model, include }) {
    const id = itemCount++;
    const encrypted_content = include?.includes("reasoning.encrypted_content") ? seal(`rs_${id}`) : null;
    const items = [
      reasoning !== undefined && [{ type: "reasoning", id: `rs_${id}`, encrypted_content }],
      text && [
        { type: "message", id: `msg_${id}` },
        { type: "response.output_text.delta", delta: text },
      ],
      ...calls.map(({ id: call_id, name, json }) => [
        { type: "function_call", id: `fc_${call_id}`, call_id, name, arguments: json, status: "completed" },
        { type: "response.function_call_arguments.delta", delta: json },
      ]),
    ].filter(Array.isArray);
    const isWhole = finish === "stop" || finish === "tool_calls";
    return [
      { type: "response.created", response: { id: `resp_${id}`, created_at: 0, model } },
      ...items.flatMap(([item, ...deltas], output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...deltas.map((delta) => ({ ...delta, output_index, item_id: item.id })),
        { type: "response.output_item.done", output_index, item },
      ]),
      {
        type: isWhole ? "response.completed" : "response.incomplete",
        response: {
          incomplete_details: isWhole ? null : { reason: finish === "length" ? "max_output_tokens" : finish },
          usage: { input_tokens: 100, output_tokens: 20 },
        },
      },
    ];
  },
};

export function apiAt(path: string): Api {
  return path.endsWith("/messages") ? anthropic : path.endsWith("/responses") ? responses : chat;
}

/** What every provider refuses. */
export function malformed({ messages, tools }: ReturnType<Api["read"]>): string | undefined {
  const tool = tools.find(({ name, parameters }) => !/^[\w-]{1,64}$/.test(name) || parameters?.type !== "object");
  if (tool) return `Invalid name or schema for function '${tool.name}'.`;
  let open: string[] = [];
  for (const { role, content, tool_calls: calls = [], tool_call_id: id } of [...messages, { role: "end" }]) {
    if (role === "tool") {
      if (!open.includes(id)) return "A message with role 'tool' must answer a preceding message's 'tool_calls'.";
      open.splice(open.indexOf(id), 1);
      continue;
    }
    if (open.length > 0) return "An assistant message with 'tool_calls' must be followed by a result for each.";
    if (role === "assistant" && !content && calls.length === 0) return "An assistant message must not be empty.";
    if (!calls.every((call) => isJsonObject(call.function.arguments))) return "A call's arguments must be JSON.";
    open = calls.map((call) => call.id);
  }
  return undefined;
}

function isJsonObject(text: string) {
  try {
    return JSON.parse(text).constructor === Object;
  } catch {
    return false;
  }
}

/** Cuts an answer at the request's limit, at a token a character. Ark has a limit even when none is asked for. */
export function withinLimit(answer: Answer, body): Answer {
  const limit =
    body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? (/^doubao/.test(body.model) && 4096);
  if (!limit || ![answer.text ?? "", ...answer.calls.map(({ json }) => json)].some(({ length }) => length > limit))
    return answer;
  const calls = answer.calls.map((call) => ({ ...call, json: call.json.slice(0, limit) }));
  return { ...answer, calls, text: answer.text?.slice(0, limit), finish: "length" };
}
