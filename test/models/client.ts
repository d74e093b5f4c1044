import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { z } from "zod";
import { loadConfig } from "../../src/config/load.ts";
import { textOf, unansweredCalls } from "../../src/models/conversation.ts";
import { endpointNamed } from "../../src/models/endpoints.ts";
import { Failover } from "../../src/models/failover.ts";
import { PRESETS } from "../../src/models/presets.ts";
import { remoteModel } from "../../src/models/remote.ts";
import { locate } from "../../src/runtime.ts";
import { type Reply, startModelServer } from "../support/model-server.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";

export const TOOLS = {
  write_file: { description: "Writes.", input: z.object({ path: z.string(), content: z.string() }) },
  kanban_approve: { description: "Approves.", input: z.object({ comment: z.string() }) },
  propose_plan: {
    description: "Plans.",
    input: z.object({
      tasks: z.array(z.object({ title: z.string(), parents: z.array(z.string()).nullish() })),
      pace: z.int().nullish(),
    }),
  },
};

export function configOf(settings: object, variables: Record<string, string> = {}) {
  const root = writeFiles(tempFolder(), { "config.yaml": stringify(settings) });
  const { home, env, locales } = locate({ LARKCREW_HOME: root, ...variables }, root);
  return loadConfig(home, env, locales);
}

/**
 * One run's conversation with a provider's stand-in, through the real client. The stand-in gives `replies` in turn,
 * and then says 好. `settings` are the provider's, as in config.yaml.
 */
export async function talkTo(provider: string, replies: Reply[], settings: object = {}) {
  const server = await startModelServer(({ model }) =>
    model === "spare" ? { text: "备用" } : (replies.shift() ?? { text: "好" }),
  );
  onTestFinished(server.close);
  // What is learned of a model is kept by its address, and a port may come round again.
  const url = `${server.url}/${randomUUID()}`;
  const preset = PRESETS[provider];
  const own = preset ? { api: preset.apiElsewhere && preset.api } : { model: "scripted" };
  const config = configOf({
    providers: { [provider]: { key: "the key", url, ...own, ...settings }, spare: { url, model: "spare" } },
  });
  const endpoints = [provider, "spare"].map((name) => endpointNamed(config, name));
  const connect = (endpoint) => remoteModel(endpoint, config);
  const alone = connect(endpoints[0]);
  const withFallback = new Failover(() => {}).across(endpoints, connect);
  const talk = {
    server,
    endpoint: endpoints[0],
    config,
    system: "You write.",
    messages: [{ role: "user", content: "写一篇" }] as object[],
    wasted: [] as object[],
    /** Asks for the next reply, and answers each of its calls with `result`. */
    async step({ result = "done", hasFallback = false } = {}) {
      const { system, messages } = talk;
      const onWaste = (usage) => talk.wasted.push(usage);
      const request = { system, messages, tools: TOOLS, signal: new AbortController().signal, onWaste };
      const reply = await (hasFallback ? withFallback : alone)(request);
      const calls = unansweredCalls(reply.messages);
      // Steps are saved as JSON.
      messages.push(...JSON.parse(JSON.stringify(reply.messages)), ...calls.map((call) => resultOf(call, result)));
      return { ...reply, text: textOf(reply.messages), calls: calls.map(({ name, input }) => [name, input]) };
    },
    show() {
      talk.messages.push({
        role: "user",
        content: [{ type: "image", image: Buffer.from("图"), mediaType: "image/png" }],
      });
    },
    lastBody: () => server.requests.at(-1)?.body,
  };
  return talk;
}

function resultOf({ id, name }, value: string) {
  return {
    role: "tool",
    content: [{ type: "tool-result", toolCallId: id, toolName: name, output: { type: "text", value } }],
  };
}

/** A turn that another provider made, as it is saved. */
export function foreignTurn(id: string = "call_a") {
  const call = { type: "tool-call", toolCallId: id, toolName: "write_file", input: { path: "a.md", content: "一" } };
  return [{ role: "assistant", content: [call] }, resultOf({ id, name: "write_file" }, "done")];
}
