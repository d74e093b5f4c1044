import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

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
}

export type Call = [tool: string, input: object | string];
export type Reply =
  | {
      calls?: Call[];
      text?: string;
      reasoning?: string;
      finish?: string;
      usage?: object | null;
      breaks?: "stall" | "cut";
    }
  | { status: number; message: string };
export type Script = (asked: Asked) => Reply | undefined | Promise<Reply | undefined>;

export const call = (tool: string, input: object | string): Reply => ({ calls: [[tool, input]] });
export const forever = () => new Promise<never>(() => {});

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

/** An OpenAI-compatible endpoint on loopback. Where the script answers nothing, the diligent crew does. */
export async function startModelServer(script?: Script) {
  const model = { url: "", script, requests: [] as Asked[], close: () => {} };
  const server = createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => undefined);
    if (!chunks) return;
    const asked = {
      ...understand(JSON.parse(Buffer.concat(chunks).toString())),
      authorization: request.headers.authorization,
    };
    model.requests.push(asked);
    answer(response, ((await model.script?.(asked)) ?? (await diligentCrew(asked))) as Reply);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  model.close = () => server.close().closeAllConnections();
  return model;
}

function understand(body: {
  model: string;
  messages: Asked["messages"];
  tools: { function: { name: string } }[];
}): Asked {
  const { model, messages } = body;
  const tools = body.tools.map((tool) => tool.function.name);
  const brief = messages[1]?.content ?? "";
  return {
    model,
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

function answer(response: ServerResponse, reply: Reply) {
  if ("status" in reply) {
    response.writeHead(reply.status, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { message: reply.message } }));
    return;
  }
  const calls = (reply.calls ?? []).map(([name, input], index) => ({
    index,
    id: `call_${callCount++}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  const finish = reply.finish ?? (calls.length > 0 ? "tool_calls" : "stop");
  const events = [
    {
      choices: [
        {
          index: 0,
          delta: {
            role: "assistant",
            content: reply.text ?? "",
            reasoning_content: reply.reasoning,
            tool_calls: calls,
          },
        },
      ],
    },
    {
      choices: [{ index: 0, delta: {}, finish_reason: finish }],
      usage: reply.usage === undefined ? { prompt_tokens: 100, completion_tokens: 20 } : reply.usage,
    },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (reply.breaks)
    response.write(`data: ${JSON.stringify(events[0])}\n\n`, () => reply.breaks === "cut" && response.destroy());
  else response.end(`${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")}data: [DONE]\n\n`);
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
