/** Which of the AI SDK's packages speaks to a provider. `openai` is any Chat Completions endpoint. */
export type Api = "openai" | "responses" | "anthropic" | "deepseek" | "moonshot";

export interface Preset {
  /** The environment variable that holds the key. */
  variable: string;
  /** Ends before `/chat/completions`, `/responses` or `/messages`. */
  url: string;
  api: Api;
  /** The API at any other address, where that differs: a relay may offer only Chat Completions. */
  apiElsewhere?: Api;
  model: string;
  /** Whether `model` takes images. */
  vision: boolean;
  /** Set only where the provider's own default is too small for a long article. */
  maxOutputTokens?: number;
  /** Further fields of every request. */
  extra?: Record<string, unknown>;
}

export type PresetName = "deepseek" | "dashscope" | "moonshot" | "openai" | "anthropic" | "ark" | "glm" | "minimax";

export const PRESETS: Record<PresetName, Preset> = {
  deepseek: {
    variable: "DEEPSEEK_API_KEY",
    url: "https://api.deepseek.com",
    api: "deepseek",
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
    api: "moonshot",
    model: "kimi-k3.1-pro",
    vision: true,
  },
  openai: {
    variable: "OPENAI_API_KEY",
    url: "https://api.openai.com/v1",
    api: "responses",
    apiElsewhere: "openai",
    model: "gpt-6.1-terra",
    vision: true,
  },
  anthropic: {
    variable: "ANTHROPIC_API_KEY",
    url: "https://api.anthropic.com/v1",
    api: "anthropic",
    model: "claude-sonnet-5-5",
    vision: true,
    // Thinking counts against the limit.
    maxOutputTokens: 64_000,
  },
  ark: {
    variable: "ARK_API_KEY",
    url: "https://ark.cn-beijing.volces.com/api/v3",
    api: "openai",
    model: "doubao-seed-2-1-pro-260628",
    vision: true,
    // Ark's own default is 4,096.
    maxOutputTokens: 32_000,
  },
  glm: {
    variable: "ZAI_API_KEY",
    // The mainland platform. Keys of the international one need api.z.ai.
    url: "https://open.bigmodel.cn/api/paas/v4",
    api: "openai",
    model: "glm-5.2",
    vision: false,
    // Without it GLM holds a call back until it is whole, so a long file looks like a stall.
    extra: { tool_stream: true },
  },
  minimax: {
    variable: "MINIMAX_API_KEY",
    // The mainland platform. On Anthropic's API MiniMax keeps its thinking apart from its answer.
    url: "https://api.minimaxi.com/anthropic/v1",
    api: "anthropic",
    apiElsewhere: "openai",
    model: "MiniMax-M3",
    vision: true,
  },
};
