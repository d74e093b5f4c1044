export type ProviderFault =
  | "bad_key"
  | "no_balance"
  | "unknown_model"
  | "rate_limit"
  | "outage"
  | "context_overflow"
  | "no_vision"
  | "content_refused"
  | "reasoning_missing"
  | "thinking_bound"
  | "output_limit"
  | "tools_need_responses"
  | "other";

/** A refusal may quote the whole request after its reason. */
const READ_CHARS = 2000;

/**
 * The first match wins. Words come before the status, since providers give one status to several faults.
 * test/models/provider-behaviour.ts has an example of each wording, with its source.
 */
export const WORDINGS: [ProviderFault, RegExp][] = [
  ["no_balance", /free allocated quota exceeded/i], // DashScope
  // DashScope words its per-minute token limit exactly as OpenAI words an empty balance; only the link differs.
  ["rate_limit", /error-code#token-limit|allocated quota exceeded/i],

  ["no_balance", /insufficient[ _]balance|余额不足|欠费/i], // DeepSeek, gateways
  ["no_balance", /Arrearage|account is in good standing|FreeTierOnly|BillOverdue/i], // DashScope
  ["no_balance", /exceeded_current_quota_error/], // Moonshot
  ["no_balance", /insufficient_quota|exceeded your current quota|credit_balance_exhausted/i], // OpenAI
  ["no_balance", /billing_hard_limit|billing_not_active|spend_limit_(exceeded|reached)/], // OpenAI, Anthropic
  ["no_balance", /credit balance is too low|billing_error|reached your (specified )?(workspace )?API usage limits/i], // Anthropic
  ["no_balance", /AccountOverdueError|SetLimitExceeded/], // Ark
  ["no_balance", /"code":\s*"?(1113|1304|1308|1309|1310)\b/], // GLM
  ["no_balance", /reached your [\w ()-]{0,30}usage limit/i], // Kimi's plans, as 403

  ["bad_key", /invalid_?api_?key|authentication_error|incorrect api key|authentication fails/i],

  ["outage", /overloaded/i], // Moonshot sends this as 429, Anthropic as 529 or inside a stream
  ["rate_limit", /rate[ _]limit|too many requests|Throttling|limit_requests|limit_burst_rate/i],

  ["context_overflow", /context_length_exceeded|maximum context length|exceeds the context window/i], // OpenAI, DeepSeek, vLLM
  ["context_overflow", /range of input length should be/i], // DashScope
  ["context_overflow", /exceeded model token limit|input token length too long/i], // Moonshot
  ["context_overflow", /prompt is too long|exceed context limit|request_too_large/i], // Anthropic
  ["context_overflow", /longer than the maximum model length|exceeds the (available )?context (length|size)/i], // vLLM, Ollama
  ["context_overflow", /"code":\s*"?1261\b|model_context_window_exceeded/], // GLM; the second is a finish reason, also Claude's
  ["context_overflow", /context window exceeds limit/i], // MiniMax, whose code 2013 stands for any bad parameter
  ["context_overflow", /exceed max message tokens/i], // Ark

  ["reasoning_missing", /reasoning.content.{0,60}(must be passed back|is missing)|missing .?reasoning_content/i], // DeepSeek, Kimi
  ["thinking_bound", /invalid .?signature.? in .?thinking/i], // Anthropic
  ["tools_need_responses", /tools with reasoning_effort are not supported|does not support 'none'/i], // OpenAI
  ["output_limit", /max_tokens\b[^"]{0,80}(should be|not valid|maximum|too large)/], // Ark, DashScope

  ["no_vision", /unknown variant .{0,2}image_url|image_url is only supported by/i], // DeepSeek, OpenAI
  ["no_vision", /unexpected item type in content/i], // DashScope
  ["no_vision", /not a multimodal model|at most 0 image|missing data required for image input/i], // vLLM, Ollama
  ["no_vision", /not support (image input|images|vision|multimodal)|image input (is )?not supported/i],

  ["content_refused", /content exists risk|data_?inspection_?failed|content_filter/i], // DeepSeek, DashScope, Moonshot
  ["content_refused", /"code":\s*"?1301\b/], // GLM
  ["content_refused", /new_sensitive/], // MiniMax
  ["content_refused", /SensitiveContentDetected|(Text|Image)RiskDetection/], // Ark

  ["unknown_model", /model_?not_?found|model not exist|supported API model names|not found the model/i],
  ["unknown_model", /\bmodel \S{1,200} (does not exist|not found)/i], // vLLM, Ollama
  ["unknown_model", /"code":\s*"?1211\b/], // GLM
  ["unknown_model", /InvalidEndpointOrModel|ModelNotOpen/], // Ark
];

/** What a provider's refusal means. `status` is undefined for an error that arrives inside a stream. */
export function classifyProviderError(status: number | undefined, whole: string): ProviderFault {
  const body = whole.slice(0, READ_CHARS);
  if (status === 402) return "no_balance";
  const worded = WORDINGS.find(([, wording]) => wording.test(body));
  if (worded) return worded[0];

  if (status === undefined)
    return /server_error|api_error|internal_?error|unavailable/i.test(body) ? "outage" : "other";
  if (status === 401) return "bad_key";
  if (status === 403 && /quota|balance|额度/i.test(body)) return "no_balance";
  // A 404 that names no model is a wrong URL.
  if (status === 404 && /\bmodel\b/i.test(body)) return "unknown_model";
  if (status === 413) return "context_overflow";
  if (status === 429) return "rate_limit";
  return status === 408 || status >= 500 ? "outage" : "other";
}
