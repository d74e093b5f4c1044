import type { ModelMessage } from "ai";
import type { z } from "zod";
import type { Usage } from "../board/runs/budgets.ts";
import type { ProviderTrouble } from "../board/runs/holds.ts";

/** What a model is told of a tool. */
export interface ToolDescription<Input = unknown> {
  description: string;
  input: z.ZodType<Input>;
  /** Shown to the model in place of `input`, for a tool whose own server checks its arguments. */
  jsonSchema?: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  tools: Record<string, ToolDescription>;
  signal: AbortSignal;
  /** Told of an answer that broke off, which the provider charges for all the same. May throw to end the run. */
  onWaste: (usage: Usage) => void;
}

export interface ToolCall {
  id: string;
  name: string;
  /** Unchecked: whatever the model sent. */
  input: unknown;
}

/** The key that stands for arguments which could not be read. Sending the broken text back would get the request refused. */
export const UNREADABLE = "unreadable_arguments";

export interface ModelReply {
  /** The reply as it must be sent back in later requests. Its tool calls are the ones to run. */
  messages: ModelMessage[];
  isTruncated: boolean;
  /** The reply was a call written as text, which could not be made. `messages` is then empty. */
  hasUnreadableCall?: boolean;
  usage?: Usage;
}

/** One step of an agent's loop. */
export type Model = (request: ModelRequest) => Promise<ModelReply>;

/** The provider cannot serve anyone just now, so no task is to blame. */
export class ProviderError extends Error {
  readonly kind: ProviderTrouble;
  readonly isRateLimit: boolean;

  constructor(kind: ProviderTrouble, message: string, isRateLimit: boolean = false) {
    super(message);
    this.name = "ProviderError";
    this.kind = kind;
    this.isRateLimit = isRateLimit;
  }
}

/** The provider refused this request, and we know no remedy. Another provider may take it. */
export class RequestRefused extends Error {}
