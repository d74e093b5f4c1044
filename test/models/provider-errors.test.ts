import { expect, test } from "vitest";
import { classifyProviderError, type ProviderFault } from "../../src/models/provider-errors.ts";

const QUOTA = "You exceeded your current quota, please check your plan and billing details.";

type Case = [provider: string, status: number | undefined, code: string, message: string];

const CASES: Record<ProviderFault, Case[]> = {
  bad_key: [
    ["DeepSeek", 401, "authentication_error", "Authentication Fails, Your api key: ****abcd is invalid"],
    ["OpenAI", 401, "invalid_api_key", "Incorrect API key provided"],
    ["Moonshot", 401, "invalid_authentication_error", "Invalid Authentication"],
    ["DashScope", undefined, "InvalidApiKey", "Invalid API-key provided."],
    ["vLLM", 401, "", "Unauthorized"],
  ],
  no_balance: [
    ["DeepSeek", 402, "", "Insufficient Balance"],
    ["a gateway", 402, "", "Payment Required"],
    ["DashScope", 400, "Arrearage", "Access denied, please make sure your account is in good standing."],
    ["DashScope", 403, "AllocationQuota.FreeTierOnly", "The free tier of the model has been exhausted."],
    ["DashScope", 429, "Throttling.AllocationQuota", "Free allocated quota exceeded."],
    ["Moonshot", 429, "exceeded_current_quota_error", "Your account is suspended"],
    ["OpenAI", 429, "insufficient_quota", QUOTA],
    ["OpenAI", 429, "project_spend_limit_exceeded", ""],
    ["Anthropic", 400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."],
  ],
  unknown_model: [
    ["DeepSeek", 400, "invalid_request_error", "Model Not Exist"],
    ["OpenAI", 404, "model_not_found", "The model has been deprecated"],
    ["Moonshot", 404, "resource_not_found_error", "Not found the model kimi-k2 or Permission denied"],
    ["Anthropic", 404, "not_found_error", "model: claude-2"],
    ["vLLM", undefined, "NotFoundError", "The model `qwen` does not exist."],
    ["Ollama", 404, "api_error", 'model "qwen" not found, try pulling it first'],
  ],
  rate_limit: [
    [
      "DashScope",
      429,
      "insufficient_quota",
      `${QUOTA} See https://help.aliyun.com/zh/model-studio/error-code#token-limit`,
    ],
    ["DashScope", 429, "insufficient_quota", "Allocated quota exceeded, please increase your quota limit."],
    ["DashScope", undefined, "Throttling.RateQuota", ""],
    ["Moonshot", 429, "rate_limit_reached_error", "request reached organization max RPM: 3"],
    ["OpenAI", 429, "rate_limit_exceeded", "Add a payment method at /account/billing to raise the limit."],
    ["a gateway", 429, "", ""],
  ],
  outage: [
    ["Moonshot", 429, "engine_overloaded_error", "The engine is currently overloaded, please try again later"],
    ["Anthropic", undefined, "overloaded_error", "Overloaded"],
    ["OpenAI", undefined, "server_error", "The server had an error while processing your request."],
    ["a proxy", 502, "", "Bad Gateway"],
    ["a proxy", 408, "", ""],
  ],
  context_overflow: [
    ["DeepSeek", 400, "invalid_request_error", "This model's maximum context length is 1048576 tokens."],
    ["DashScope", 400, "InvalidParameter", "Range of input length should be [1, 983616]"],
    ["Moonshot", 400, "invalid_request_error", "Invalid request: Your request exceeded model token limit: 262144"],
    ["OpenAI", undefined, "context_length_exceeded", ""],
    ["Anthropic", 400, "invalid_request_error", "prompt is too long: 1000100 tokens > 1000000 maximum"],
    ["vLLM", 400, "", "The decoder prompt (length 9000) is longer than the maximum model length of 8192."],
    ["Ollama", 500, "", "the input length exceeds the context length"],
    ["a proxy", 413, "", "Request Entity Too Large"],
  ],
  no_vision: [
    ["DeepSeek", 400, "invalid_request_error", "messages[1]: unknown variant `image_url`, expected `text`"],
    ["DashScope", 400, "InvalidParameter", "Unexpected item type in content."],
    ["OpenAI", 400, "", "Invalid content type. image_url is only supported by certain models."],
    ["vLLM", 400, "BadRequestError", "Qwen/Qwen3-8B is not a multimodal model"],
    ["Ollama", 500, "", "this model is missing data required for image input"],
  ],
  content_refused: [
    ["DeepSeek", 400, "invalid_request_error", "Content Exists Risk"],
    ["DashScope", 400, "data_inspection_failed", "Input data may contain inappropriate content."],
    ["Moonshot", undefined, "content_filter", "The request was rejected because it was considered high risk"],
  ],
  output_limit: [["DashScope", 400, "InvalidParameter", "Range of max_tokens should be [1, 8192]"]],
  other: [
    ["OpenAI", 403, "unsupported_country_region_territory", "Country, region, or territory not supported"],
    ["a wrong URL", 404, "", "page not found"],
  ],
};

for (const [fault, cases] of Object.entries(CASES)) {
  test.each(cases)(`${fault}: %s answers %s %s %s`, (_provider, status, code, message) => {
    expect(classifyProviderError(status, JSON.stringify({ error: { code, message } }))).toBe(fault);
  });
}
