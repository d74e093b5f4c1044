import { expect, test } from "vitest";
import { checkContext } from "../../src/doctor/services.ts";
import { endpointNamed } from "../../src/models/endpoints.ts";
import { PRESETS } from "../../src/models/presets.ts";
import { configOf } from "./client.ts";

const RELAY = "http://127.0.0.1:8000/v1";

// biome-ignore format: a table, one row a line
test.for([
  ["OpenAI is asked on the Responses API", {}, { OPENAI_API_KEY: "k" }, { api: "responses" }],
  ["a relay of OpenAI stays on Chat Completions", { providers: { openai: { url: RELAY } } }, { OPENAI_API_KEY: "k" }, { api: "openai" }],
  ["a preset's address brings its defaults", { model: { url: `${PRESETS.ark.url}/chat/completions`, name: "ep-1" } }, {}, { provider: "custom", maxOutputTokens: 32_000 }],
  ["so does DeepSeek's with /v1", { model: { url: `${PRESETS.deepseek.url}/v1`, name: "x" } }, {}, { api: "deepseek" }],
  ["any server on Anthropic's API gets room for a long file", { providers: { own: { key: "k", url: RELAY, model: "x", api: "anthropic" } } }, {}, { maxOutputTokens: 32_000 }],
  ["one's own provider called minimax keeps its API", { providers: { minimax: { key: "k", url: "https://api.minimaxi.com/v1", model: "x" } } }, {}, { api: "openai" }],
  ["one's own provider called glm needs no key", { model: { name: "glm" }, providers: { glm: { url: RELAY, model: "x" } } }, {}, { url: RELAY, name: "x" }],
  ["one's own provider goes ahead of a later preset", { providers: { own: { key: "k", url: RELAY, model: "x" } } }, { ARK_API_KEY: "k" }, { provider: "own" }],
  ["a model called glm stays a model", { model: { url: RELAY, name: "glm:9b" } }, {}, { provider: "custom", name: "glm:9b" }],
  ["a provider's settings win over the model's and the preset's", { model: { max_output_tokens: 1, context_tokens: 2, extra: { a: 1 } }, providers: { glm: { max_output_tokens: 3, extra: { tool_stream: false } } } }, { ZAI_API_KEY: "k" }, { maxOutputTokens: 3, contextTokens: 2, extra: { a: 1, tool_stream: false } }],
] as const)("%s", ([, settings, variables, wanted]) => {
  expect(endpointNamed(configOf(settings, variables), "")).toMatchObject(wanted);
});

test("the model's settings do not reach a fallback on another provider", () => {
  const config = configOf(
    { model: { url: RELAY, name: "x", context_tokens: 9, extra: { a: 1 } } },
    { ARK_API_KEY: "k" },
  );
  const { contextTokens, extra } = endpointNamed(config, "ark");
  expect([contextTokens, extra]).toEqual([undefined, {}]);
});

test("a limit that is no number is refused by name", () => {
  expect(() => configOf({ providers: { ark: { max_output_tokens: "32k" } } })).toThrow(
    expect.objectContaining({ details: { problems: expect.stringContaining("providers.ark.max_output_tokens") } }),
  );
});

test("the doctor asks for Ollama's context until it is set", () => {
  const notes = (url: string, context_tokens: number) =>
    checkContext(endpointNamed(configOf({ model: { url, name: "x", context_tokens } }), "")).length;
  const ollama = "http://127.0.0.1:11434/v1";
  expect([notes(ollama, 0), notes(ollama, 64_000), notes(RELAY, 0)]).toEqual([1, 0, 0]);
});
