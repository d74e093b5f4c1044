import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { z } from "zod";
import { type ChatRequest, requestText, sectionsOf } from "./request-file.ts";

export interface RelayOptions {
  folder: string;
  port?: number;
  report: (line: string) => void;
  /** How often a waiting client hears from the relay. */
  heartbeatMs?: number;
}

const POLL_MS = 100;

/** An OpenAI-compatible endpoint on loopback whose model is whoever reads `NNN.request.txt` and writes `NNN.answer.yaml`. */
export async function startRelay({ folder, port = 0, report, heartbeatMs = 5000 }: RelayOptions) {
  mkdirSync(folder, { recursive: true });
  // Numbers go on from an earlier sitting, whose answers must not be taken for new ones.
  let count = Math.max(0, ...readdirSync(folder).map((name) => Number(/^(\d+)\./.exec(name)?.[1] ?? 0)));
  const seen: { name: string; sections: string[] }[] = [];

  function savePicture(bytes: Buffer, extension: string) {
    const path = join(folder, `picture-${createHash("sha256").update(bytes).digest("hex").slice(0, 8)}.${extension}`);
    writeFileSync(path, bytes);
    return path;
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse) {
    if (!incoming.url?.endsWith("/chat/completions")) throw new Error("the relay serves only /chat/completions");
    const request = (await json(incoming)) as ChatRequest;
    if (!Array.isArray(request.messages)) throw new Error("the request has no list of messages");
    const sections = sectionsOf(request, savePicture);
    const name = String(++count).padStart(3, "0");
    const path = (ending: string) => join(folder, `${name}.${ending}`);
    const earlier = seen.findLast(
      (old) => old.sections.length < sections.length && old.sections.every((text, at) => text === sections[at]),
    );
    seen.push({ name, sections });
    const from = earlier && { name: earlier.name, length: earlier.sections.length };
    writeFileSync(path("request.txt"), requestText(sections, path("answer.yaml"), from));
    report(`waiting   ${path("request.txt")}`);

    const reply = (request.stream ? streamedReply : plainReply)(response);
    const heartbeat = setInterval(reply.keepAlive, heartbeatMs);
    const tools = (request.tools ?? []).map((tool) => tool.function.name);
    const complain = (problem: string) => {
      writeFileSync(path("error.txt"), `${problem}\n`);
      report(`problem   ${path("answer.yaml")}: ${problem}`);
    };
    const answer = await awaitAnswer(path("answer.yaml"), tools, complain, () => response.destroyed);
    clearInterval(heartbeat);
    if (!answer) return complain("The bot has stopped waiting for this answer.");
    rmSync(path("error.txt"), { force: true });
    const calls = answer.calls.map(({ tool, input }, index) => ({
      index,
      id: `call_${name}_${index + 1}`,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(input) },
    }));
    const message = { role: "assistant", content: answer.text, tool_calls: calls.length > 0 ? calls : undefined };
    reply.finish(message, calls.length > 0 ? "tool_calls" : "stop");
    report(`answered  ${name}`);
  }

  const server = createServer((request, response) =>
    relay(request, response).catch(({ message }) => {
      report(`refused   ${request.url}: ${message}`);
      if (response.headersSent) response.destroy();
      else response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
    }),
  );
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Reads the file once it has stopped changing, and again after each correction. */
async function awaitAnswer(path: string, tools: string[], complain: (problem: string) => void, isGone: () => boolean) {
  const tool = z.enum(tools, `Not a tool of this request, which offers: ${tools.join(", ") || "none"}`);
  const call = z.strictObject({ tool, input: z.record(z.string(), z.unknown()).default({}) });
  const schema = z
    .strictObject({ text: z.string().default(""), calls: z.array(call).default([]) })
    .refine(({ text, calls }) => text || calls.length > 0, "Write `text`, `calls` or both");
  let [previous, judged] = ["", ""];
  for (; !isGone(); await sleep(POLL_MS)) {
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    if (text && text === previous && text !== judged) {
      judged = text;
      try {
        return schema.parse(parse(text));
      } catch (error) {
        const problem = error instanceof z.ZodError ? z.prettifyError(error) : error.message;
        complain(`${problem}\nCorrect the file; the request is still waiting.`);
      }
    }
    previous = text;
  }
}

function streamedReply(response: ServerResponse) {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  const send = (choice: object) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
  return {
    // Only output restarts the bot's stall timer, and reasoning is the one kind that people never see.
    keepAlive: () => send({ delta: { reasoning_content: " " } }),
    finish(delta: object, finish_reason: string) {
      send({ delta });
      send({ delta: {}, finish_reason });
      response.end("data: [DONE]\n\n");
    },
  };
}

function plainReply(response: ServerResponse) {
  response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
  return {
    keepAlive: () => response.write(" "),
    finish: (message: object, finish_reason: string) =>
      response.end(JSON.stringify({ object: "chat.completion", choices: [{ index: 0, message, finish_reason }] })),
  };
}
