import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { apiAt, malformed, withinLimit } from "./model-apis.ts";

export interface Asked {
  model: string;
  system: string;
  brief: string;
  /** The task's id, such as `T1`. */
  task: string;
  isReview: boolean;
  /** How many times the model has already answered in this run. */
  step: number;
  tools: string[];
  messages: { role: string; content: string; reasoning_content?: string }[];
  lastResult: string;
  authorization?: string;
  path: string;
  /** The request as it came. */
  body: Record<string, unknown>;
}

export type Call = [tool: string, input: object | string, id?: string];
export type Reply =
  | {
      calls?: Call[];
      text?: string;
      reasoning?: string;
      /** `null` sends no reason. */
      finish?: string | null;
      usage?: object | null;
      /** With `close`, the response ends in good order before the answer has. */
      breaks?: "stall" | "cut" | "close";
    }
  /** With the status `stream`, the error is an event of a stream. */
  | { status: number | "stream"; message: string; code?: string };
export type Script = (asked: Asked) => Reply | undefined | Promise<Reply | undefined>;

export const call = (tool: string, input: object | string): Reply => ({ calls: [[tool, input]] });
export const forever = () => new Promise<never>(() => {});

/** In characters: every message's text, and the tools as JSON. */
export const promptSize = ({ messages, body }: Asked) =>
  messages.reduce((sum, { content }) => sum + (content?.length ?? 0), JSON.stringify(body.tools ?? []).length);

export const FILE = "产品介绍.md";
export const DRAFT = "# 产品介绍\n\n云雀笔记是一款的的团队笔记。\n";
export const MENDED = DRAFT.replace("的的", "轻快的");
export const PRICE = "\n每人每月 29 元。\n";

/** The writer drafts with a slip and adds the price once asked to; the reviewer mends the slip and approves. */
export const diligentCrew: Script = ({ isReview, step, brief, lastResult, tools }) => {
  if (tools.includes("propose_plan")) return { text: "军师收到" };
  if (!isReview) {
    const content = brief.includes("要写上价格") ? MENDED + PRICE : DRAFT;
    return step === 0
      ? call("write_file", { path: FILE, content })
      : call("kanban_complete", { summary: "产品介绍写好了" });
  }
  if (step === 0) return call("read_file", { path: FILE });
  if (step === 1 && lastResult.includes("的的")) return call("edit_file", { path: FILE, old: "的的", new: "轻快的" });
  return call("kanban_approve", { comment: "通读过，文字已理顺" });
};

/**
 * A model provider on loopback. It refuses what the real one would, going by the API and the model's name, and lists
 * that in `refusals`. Where the script answers nothing, the diligent crew does.
 */
export async function startModelServer(script?: Script) {
  const model = { url: "", script, requests: [] as Asked[], refusals: [] as string[], close: () => {} };
  const server = createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => undefined);
    if (!chunks) return;
    const [path, body] = [request.url ?? "", JSON.parse(Buffer.concat(chunks).toString())];
    const conversation = apiAt(path).read(body);
    const authorization = request.headers.authorization ?? (request.headers["x-api-key"] as string | undefined);
    const asked = { ...understand(conversation), model: body.model, authorization, path, body };
    const refusal = malformed(conversation) ?? apiAt(path).refusal(body);
    if (refusal) {
      model.refusals.push(refusal);
      return answer(response, { status: 400, message: refusal }, asked);
    }
    model.requests.push(asked);
    answer(response, ((await model.script?.(asked)) ?? (await diligentCrew(asked))) as Reply, asked);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  model.close = () => server.close().closeAllConnections();
  return model;
}

function understand({ messages, tools: offered }: { messages: Asked["messages"]; tools: { name: string }[] }) {
  const tools = offered.map(({ name }) => name);
  const brief = messages[1]?.content ?? "";
  return {
    messages,
    tools,
    brief,
    system: messages[0]?.content ?? "",
    task: /^# (?:Task|Review) (T\d+)/m.exec(brief)?.[1] ?? "",
    isReview: tools.includes("kanban_approve"),
    step: messages.filter(({ role }) => role === "assistant").length,
    lastResult: messages.findLast(({ role }) => role === "tool")?.content ?? "",
  };
}

let callCount = 0;

function answer(response: ServerResponse, reply: Reply, { path, body }: Asked) {
  const stream = (events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  if ("status" in reply) {
    const { status, message, code } = reply;
    const refusal = { type: "error", error: { message, code, type: code ?? "error" } };
    if (status === "stream") response.writeHead(200, { "content-type": "text/event-stream" }).end(stream([refusal]));
    else response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(refusal));
    return;
  }
  const calls = (reply.calls ?? []).map(([name, input, id = `call_${callCount++}`]) => ({
    id,
    name,
    json: typeof input === "string" ? input : JSON.stringify(input),
  }));
  const { finish = calls.length > 0 ? "tool_calls" : "stop", usage = { prompt_tokens: 100, completion_tokens: 20 } } =
    reply;
  const events = apiAt(path).events(withinLimit({ ...reply, calls, finish, usage }, body), body);
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (!reply.breaks) response.end(stream(events) + (path.endsWith("/completions") ? "data: [DONE]\n\n" : ""));
  else if (reply.breaks === "close") response.end(stream(events.slice(0, -1)));
  else response.write(stream(events.slice(0, -1)), () => reply.breaks === "cut" && response.destroy());
}

/** Every author writes `out.md`, saying who it is and which files it was given; every reviewer approves. */
export const relayCrew: Script = ({ isReview, task, brief }) => {
  if (isReview) return call("kanban_approve", { comment: `${task} 可以` });
  const given = [...brief.matchAll(/^- (.+) \(.*, from T\d+\)$/gm)].map(([, name]) => name);
  const redo = /^## Changes requested.*\n.*: (.*)/.exec(brief)?.[1] ?? "";
  return {
    calls: [
      ["write_file", { path: "out.md", content: `${task} [${given.join("|")}] ${redo}`.trim() }],
      ["kanban_complete", { summary: `${task} 的摘要`, metadata: { from: task } }],
    ],
  };
};
