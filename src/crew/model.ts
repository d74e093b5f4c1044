import type { ModelMessage } from "ai";
import type { Tools } from "./tools/tool.ts";

export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  tools: Tools;
  signal: AbortSignal;
}

export interface ToolCall {
  id: string;
  name: string;
  /** Unchecked: whatever the model sent. */
  input: unknown;
}

export interface ModelReply {
  /** The reply as it must be sent back in later requests. */
  messages: ModelMessage[];
  text: string;
  calls: ToolCall[];
  isTruncated: boolean;
}

/** One step of an agent's loop. */
export type Model = (request: ModelRequest) => Promise<ModelReply>;

/** The provider cannot serve anyone just now, so no task is to blame. */
export class ProviderError extends Error {
  readonly kind: "outage" | "model_refused";

  readonly status: number | undefined;

  constructor(kind: "outage" | "model_refused", message: string, status?: number) {
    super(message);
    this.name = "ProviderError";
    this.kind = kind;
    this.status = status;
  }
}
