export interface Preset {
  /** The environment variable that holds the key. */
  variable: string;
  /** Ends before `/chat/completions` or `/messages`. */
  url: string;
  api: "openai" | "anthropic";
  model: string;
  /** Whether `model` takes images. */
  vision: boolean;
  /** Set only where the provider requires it, or its default is too small for a long article. */
  maxOutputTokens?: number;
  /** Must be sent as `reasoning_effort` with every call to `model` that offers tools. */
  reasoningEffort?: "none";
}

/** In the order in which keys are looked for. */
export const PRESETS: Record<"deepseek" | "dashscope" | "moonshot" | "openai" | "anthropic", Preset> = {
  deepseek: {
    variable: "DEEPSEEK_API_KEY",
    url: "https://api.deepseek.com",
    api: "openai",
    model: "deepseek-flash",
    vision: true,
  },
  dashscope: {
    variable: "DASHSCOPE_API_KEY",
    // Beijing. A key works only in the region that issued it.
    url: "https://dashscope.aliyuncs.com/compatible-mode/v1",
    api: "openai",
    model: "qwen3.7-plus",
    vision: true,
  },
  moonshot: {
    variable: "MOONSHOT_API_KEY",
    // The mainland platform. Keys of the international one need api.moonshot.ai.
    url: "https://api.moonshot.cn/v1",
    api: "openai",
    model: "kimi-k3.1-pro",
    vision: true,
  },
  openai: {
    variable: "OPENAI_API_KEY",
    url: "https://api.openai.com/v1",
    api: "openai",
    model: "gpt-6.1-terra",
    vision: true,
    // Chat Completions answers 400 to tools while the model reasons, which it does by default.
    reasoningEffort: "none",
  },
  anthropic: {
    variable: "ANTHROPIC_API_KEY",
    url: "https://api.anthropic.com/v1",
    api: "anthropic",
    model: "claude-sonnet-5-5",
    vision: true,
    // Required by the API, and thinking counts against it.
    maxOutputTokens: 64_000,
  },
};
