import type { ModelMessage } from "ai";
import { z } from "zod";
import { Refusal } from "../base/refusal.ts";
import { phraseOf } from "../base/text/locale.ts";
import { errorText } from "../base/text/shorten.ts";
import type { Role } from "../config/roles.ts";
import type { Config } from "../config/schema.ts";
import { defineTool } from "../crew/tools/tool.ts";
import { unansweredCalls } from "../models/conversation.ts";
import { type Endpoint, endpointNamed, endpointsFor, keylessProvider, labelOf } from "../models/endpoints.ts";
import { type ModelReply, ProviderError } from "../models/model.ts";
import { type Finding, fail, guarded, note, ok } from "./finding.ts";

/** Bounds a model that streams for ever, which the stall timer never would. */
const MODEL_MS = 60_000;
const SEARCH_MS = 20_000;
const OLLAMA_PORT = /:11434(\/|$)/;

const ping = defineTool({
  description: "Confirms that tool calls work.",
  input: z.object({ word: z.string() }),
  run: () => "pong",
});

/** Each model that work could go to: the default, the roles' own, and the fallbacks. */
export async function checkModels(config: Config, roles: Role[]): Promise<Finding[]> {
  const main = endpointNamed(config, "");
  const all = [...(main ? [main] : []), ...roles.flatMap((role) => endpointsFor(config, role))];
  if (all.length === 0)
    return [config.feishu.app_id ? fail("model", "no_model", "setup") : note("model", "rehearsal", "setup")];
  const distinct = new Map(all.map((endpoint) => [labelOf(endpoint), endpoint]));
  const keyless = roles.flatMap((role) => {
    const lack = keylessProvider(config, role);
    return lack ? fail("model", "role_without_key", "role_key", { role: role.id, ...lack }) : [];
  });
  const checks = await Promise.all([...distinct.values()].map((endpoint) => checkModel(endpoint, config)));
  return [...checks, ...[...distinct.values()].flatMap(checkContext), ...keyless];
}

/** Ollama cuts a prompt that is too long in silence, so no call can show it. */
export function checkContext(endpoint: Endpoint): Finding[] {
  const isUnknown = OLLAMA_PORT.test(endpoint.url) && !endpoint.contextTokens;
  return isUnknown ? [note("model", "context_unknown", "context_tokens", { model: labelOf(endpoint) })] : [];
}

/** Two turns, since a provider may take a call and then refuse the conversation that holds it. */
export async function checkModel(endpoint: Endpoint, config: Config): Promise<Finding> {
  const params = { model: labelOf(endpoint), variable: endpoint.variable };
  try {
    const model = (await import("../models/remote.ts")).remoteModel(endpoint, config);
    const ask = (...later: ModelMessage[]): Promise<ModelReply> =>
      model({
        system: "You are checking a connection.",
        messages: [
          { role: "user", content: 'Call the tool ping with the word "lark". Then say its result.' },
          ...later,
        ],
        tools: { ping },
        signal: AbortSignal.timeout(MODEL_MS),
        onWaste: () => {},
      });
    const { messages } = await ask();
    const calls = unansweredCalls(messages);
    if (!calls.some(({ name, input }) => name === "ping" && ping.input.safeParse(input).success))
      return fail("model", "no_tool_call", "tools", params);
    const output = { type: "text", value: "pong" } as const;
    await ask(...messages, {
      role: "tool",
      content: calls.map(({ id, name }) => ({ type: "tool-result", toolCallId: id, toolName: name, output })),
    });
    return ok("model", "model", params);
  } catch (error) {
    const kind = error instanceof ProviderError ? error.kind : "outage";
    const remedy = kind === "bad_key" || kind === "no_balance" || kind === "unknown_model" ? kind : "model_address";
    const finding = fail("model", "model_error", remedy, { ...params, error: errorText(error) });
    return error instanceof Refusal ? { ...finding, fix: phraseOf(error) } : finding;
  }
}

export function checkSearch({ search: { provider, url, key }, proxy }: Config): Promise<Finding[]> {
  return guarded("search", "search", async () => {
    if (provider === "") return note("search", "no_search", "search");
    const { searchWeb } = await import("../fetch/search.ts");
    const results = await searchWeb("飞书", 1, { provider, url, key, proxy }, AbortSignal.timeout(SEARCH_MS));
    return results.length > 0
      ? ok("search", "search", { provider })
      : fail("search", "search_empty", "search", { provider });
  });
}
