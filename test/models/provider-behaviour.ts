// What providers do, and where that is written. providers.test.ts plays every row against the real client.
// `owner/repo#1` is a GitHub issue or pull request.

const DEEPSEEK = "api-docs.deepseek.com/quick_start/error_codes";
const DEEPSEEK_THINKING = "api-docs.deepseek.com/guides/thinking_mode";
const DASHSCOPE = "help.aliyun.com/en/model-studio/error-code";
const KIMI = "platform.kimi.ai/docs/api/errors";
const KIMI_PLANS = "kimi.com/code/docs/en/kimi-code/error-reference.html";
const OPENAI = "developers.openai.com/api/docs/guides/error-codes";
const OPENAI_TOOLS = "developers.openai.com/api/docs/guides/function-calling, as others quote it";
const ANTHROPIC = "platform.claude.com/docs/en/api/errors";
const CLAUDE_THINKING = "platform.claude.com/docs/en/build-with-claude/preserved-thinking";
const ARK = "volcengine.com/docs/82379/1299023";
const GLM = "docs.bigmodel.cn/cn/api/api-code";
const MINIMAX = "platform.minimaxi.com/docs/api-reference/errorcode";
const PI = "badlogic/pi-mono, packages/ai/src/utils/overflow.ts";
const HTTP = "the status's meaning in HTTP";
const CLIENTS = "other clients' code and tests";
/** The row is handled, but no document or report of it is on record. */
const UNCONFIRMED = "unconfirmed";

/** A refusal, and the fault that it is. */
export type Refuses = { fault: string; status: number | "stream"; code: string; message: string };
/** An answer's text, and what it is: the usual call to `write_file`, or a call that must be asked for again. */
export type Writes = { text: string; is: "a call" | "unreadable" };
/** A finish reason, and whether the answer before it is whole. */
export type Finishes = { finish: string; isWhole: boolean };
/** Anything else: the name of its scene in providers.test.ts, and the provider's settings for it. */
export type Does = { scene: string; settings?: object };

const refuses = (fault: string, status: Refuses["status"], code: string, message: string = ""): Refuses => ({
  fault,
  status,
  code,
  message,
});
const writes = (text: string): Writes => ({ text, is: "a call" });
const garbles = (text: string): Writes => ({ text, is: "unreadable" });
const finishes = (finish: string, isWhole: boolean = false): Finishes => ({ finish, isWhole });
const does = (scene: string, settings?: object): Does => ({ scene, settings });

const QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const INVALID = "invalid_request_error";
const ARGUMENTS = '{"path": "a.md", "content": "一\\n2"}';
const invoke = (mark: string, group: string) =>
  `<${mark}${group}>\n<${mark}invoke name="write_file">\n<${mark}parameter name="path" string="true">a.md</${mark}parameter>\n<${mark}parameter name="content">一\n2</${mark}parameter>\n</${mark}invoke>\n</${mark}${group}>`;

/** By preset. The other names stand for any server on Chat Completions. */
// biome-ignore format: a table, one row a line
export const BEHAVIOUR: Record<string, [behaviour: Refuses | Writes | Finishes | Does, source: string][]> = {
  deepseek: [
    [does("wants its reasoning back"), DEEPSEEK_THINKING],
    [does("wants the reasoning field on a turn that had none"), "deepseek-ai/deepseek-harness, discussion 1850"],
    [does("wants some reasoning on every turn", { model: "deepseek-v4-pro" }), "NousResearch/hermes-agent#18263"],
    [writes(invoke("｜DSML｜", "tool_calls")), "TokenRhythm/opensquilla#985"],
    [writes(invoke("｜DSML｜", "function_calls")), "sgl-project/sglang#40236"],
    [writes(`先写文件。\n\n${invoke("｜｜DSML｜｜ ", "calls")}`), "CommandCodeAI/command-code#909"],
    [writes(invoke("｜DSML｜ ", "calls")), "CommandCodeAI/command-code#909, with single bars"],
    [writes(invoke("‖DSML‖", "tool_calls")), "lsdefine/GenericAgent#804"],
    [writes(invoke(" | DSML | ", "tool_calls")), "AgentFlocks/flocks#687"],
    [writes(`<｜tool▁call▁begin｜>function<｜tool▁sep｜>write_file\n\`\`\`json\n${ARGUMENTS}\n\`\`\`<｜tool▁call▁end｜>`), CLIENTS],
    [garbles('<｜｜DSML｜｜invoke name="write_file">\n<｜｜DSML｜｜invoke name="path" string="a.md" />\n</｜｜DSML｜｜invoke>'), "MetaFARS/codex-relay#49"],
    [garbles('<function>\n<name>write_file</name>\n<parameter name="path" string="true">a.md</｜｜DSML｜｜parameter>\n</｜｜DSML｜｜invoke>'), "adolfousier/opencrabs#419"],
    [garbles(`现在写文件。write_file${ARGUMENTS}`), "deepseek-ai/DeepSeek-V3#1244"],
    [finishes("insufficient_system_resource"), CLIENTS],
    [refuses("bad_key", 401, "authentication_error", "Authentication Fails, Your api key: ****abcd is invalid"), DEEPSEEK],
    [refuses("no_balance", 402, "", "Insufficient Balance"), DEEPSEEK],
    [refuses("unknown_model", 400, INVALID, "Model Not Exist"), CLIENTS],
    [refuses("context_overflow", 400, INVALID, "This model's maximum context length is 1048576 tokens."), "evalstate/fast-agent#621"],
    [refuses("no_vision", 400, INVALID, "messages[1]: unknown variant `image_url`, expected `text`"), CLIENTS],
    [refuses("content_refused", 400, INVALID, "Content Exists Risk"), "deepseek-ai/awesome-deepseek-integration#13"],
  ],
  dashscope: [
    [writes("<tool_call><function=write_file><parameter=path>\na.md\n</parameter><parameter=content>\n一\n2\n</parameter></function></tool_call>"), CLIENTS],
    [writes(`我来写。<tool_call>\n{"name": "write_file", "arguments": ${ARGUMENTS}}\n</tool_call>`), UNCONFIRMED],
    [refuses("bad_key", "stream", "InvalidApiKey", "Invalid API-key provided."), DASHSCOPE],
    [refuses("no_balance", 400, "Arrearage", "Access denied, please make sure your account is in good standing."), DASHSCOPE],
    [refuses("no_balance", 403, "AllocationQuota.FreeTierOnly", "The free tier of the model has been exhausted."), CLIENTS],
    [refuses("no_balance", 429, "Throttling.AllocationQuota", "Free allocated quota exceeded."), DASHSCOPE],
    [refuses("rate_limit", 429, "insufficient_quota", `${QUOTA} See https://help.aliyun.com/zh/model-studio/error-code#token-limit`), DASHSCOPE],
    [refuses("rate_limit", 429, "insufficient_quota", "Allocated quota exceeded, please increase your quota limit."), DASHSCOPE],
    [refuses("rate_limit", "stream", "Throttling.RateQuota"), DASHSCOPE],
    [refuses("context_overflow", 400, "InvalidParameter", "Range of input length should be [1, 983616]"), "alibabacloud.com/help, Model Studio's Coding Plan FAQ"],
    [refuses("output_limit", 400, "InvalidParameter", "Range of max_tokens should be [1, 8192]"), CLIENTS],
    [refuses("no_vision", 400, "InvalidParameter", "Unexpected item type in content."), CLIENTS],
    [refuses("content_refused", 400, "data_inspection_failed", "Input data may contain inappropriate content."), CLIENTS],
  ],
  moonshot: [
    [does("wants its reasoning back"), "MoonshotAI/kimi-cli#2498"],
    [does("wants some reasoning on every turn"), "charmbracelet/crush#2696"],
    [writes(`<|tool_call_begin|>functions.write_file:0<|tool_call_argument_begin|>${ARGUMENTS}<|tool_call_end|>`), CLIENTS],
    [refuses("bad_key", 401, "invalid_authentication_error", "Invalid Authentication"), KIMI],
    [refuses("no_balance", 429, "exceeded_current_quota_error", "Your account is suspended"), CLIENTS],
    [refuses("no_balance", 403, "permission_error", "You've reached your usage limit for this billing cycle."), KIMI_PLANS],
    [refuses("no_balance", 403, "access_terminated_error", "You've reached your weekly (7-day) usage limit."), "openclaw/openclaw#142656"],
    [refuses("unknown_model", 404, "resource_not_found_error", "Not found the model kimi-k2 or Permission denied"), CLIENTS],
    [refuses("rate_limit", 429, "rate_limit_reached_error", "request reached organization max RPM: 3"), HTTP],
    [refuses("outage", 429, "engine_overloaded_error", "The engine is currently overloaded, please try again later"), KIMI_PLANS],
    [refuses("context_overflow", 400, INVALID, "Invalid request: Your request exceeded model token limit: 262144"), KIMI],
    [refuses("content_refused", "stream", "content_filter", "The request was rejected because it was considered high risk"), KIMI],
  ],
  openai: [
    [does("takes tools and encrypted reasoning on the Responses API", { model: "gpt-6-astra" }), OPENAI_TOOLS],
    [does("takes tools on Chat Completions only without reasoning", { api: undefined, model: "gpt-5.6-sol" }), "danny-avila/LibreChat#14231"],
    [does("takes no tools on Chat Completions", { api: undefined, model: "gpt-6.1-sol" }), "jhd3197/Prompture, release 1.15.1"],
    [finishes("length"), "@ai-sdk/openai"],
    [refuses("bad_key", 401, "invalid_api_key", "Incorrect API key provided"), OPENAI],
    [refuses("no_balance", 429, "insufficient_quota", QUOTA), OPENAI],
    [refuses("no_balance", 429, "project_spend_limit_exceeded"), "learn.microsoft.com, Dev Proxy's page on insufficient_quota"],
    [refuses("unknown_model", 404, "model_not_found", "The model has been deprecated"), UNCONFIRMED],
    [refuses("rate_limit", 429, "rate_limit_exceeded", "Add a payment method at /account/billing to raise the limit."), HTTP],
    [refuses("outage", "stream", "server_error", "The server had an error while processing your request."), UNCONFIRMED],
    [refuses("context_overflow", "stream", "context_length_exceeded"), "chathub-dev/chathub#126"],
    [refuses("no_vision", 400, "", "Invalid content type. image_url is only supported by certain models."), CLIENTS],
    [refuses("other", 403, "unsupported_country_region_territory", "Country, region, or territory not supported"), OPENAI],
  ],
  anthropic: [
    [does("wants its reasoning back"), CLAUDE_THINKING],
    [does("binds thinking to a conversation that is then shortened"), CLAUDE_THINKING],
    [does("binds thinking to a picture that is then dropped"), CLAUDE_THINKING],
    [does("binds thinking to a prompt that a restart changed"), CLAUDE_THINKING],
    [does("refuses the ids of Kimi's calls"), CLIENTS],
    [does("says as it finishes that the context is full"), "@ai-sdk/anthropic"],
    [finishes("refusal"), "@ai-sdk/anthropic"],
    [finishes("pause_turn"), "@ai-sdk/anthropic"],
    [refuses("no_balance", 400, INVALID, "Your credit balance is too low to access the Anthropic API."), CLIENTS],
    [refuses("unknown_model", 404, "not_found_error", "model: claude-2"), ANTHROPIC],
    [refuses("outage", "stream", "overloaded_error", "Overloaded"), ANTHROPIC],
    [refuses("context_overflow", 400, INVALID, "prompt is too long: 1000100 tokens > 1000000 maximum"), PI],
  ],
  ark: [
    [does("cuts a long file unless it is given a limit"), "cloudwego/eino-ext#597"],
    [does("refuses a limit above the model's own", { model: "doubao-1-5-pro-32k-250115" }), "langgenius/dify#13451"],
    [refuses("bad_key", 401, "AuthenticationError", "The API key or AK/SK in the request is missing or invalid."), ARK],
    [refuses("no_balance", 403, "AccountOverdueError", "The request failed because your account has an overdue balance."), ARK],
    [refuses("no_balance", 429, "SetLimitExceeded"), CLIENTS],
    [refuses("unknown_model", 404, "InvalidEndpointOrModel.NotFound", "The model or endpoint x does not exist or you do not have access to it."), ARK],
    [refuses("unknown_model", 404, "ModelNotOpen", "Your account 1 has not activated the model x."), ARK],
    [refuses("context_overflow", 400, "InvalidParameter", "Total tokens of image and text exceed max message tokens."), "bytedance/deer-flow#583"],
    [refuses("content_refused", 400, "InputTextRiskDetection", "The input text includes sensitive content."), "volcengine.com/docs/82379/1099476"],
    [refuses("other", 403, "AccessDenied", "You do not have access to the requested resource."), ARK],
  ],
  glm: [
    [does("streams a call only when asked to"), "docs.bigmodel.cn/cn/guide/capabilities/stream-tool"],
    [does("sends lists and numbers as strings of JSON"), "antirez/ds4#569"],
    [does("says as it finishes that the context is full"), "earendil-works/pi#1868"],
    [writes("<tool_call>write_file<arg_key>path</arg_key><arg_value>a.md</arg_value><arg_key>content</arg_key><arg_value>一\n2</arg_value></tool_call>"), CLIENTS],
    [writes("好的。\n<tool_call>write_file\n<arg_key>path</arg_key>\n<arg_value>a.md</arg_value>\n<arg_key>content</arg_key>\n<arg_value>一\n2</arg_value>\n</tool_call>"), CLIENTS],
    [finishes("sensitive"), CLIENTS],
    [finishes("network_error"), CLIENTS],
    [refuses("no_balance", 429, "1113", "您的账户已欠费，请充值后重试"), GLM],
    [refuses("no_balance", 429, "1310", "您已达到每周/每月使用上限"), GLM],
    [refuses("unknown_model", 400, "1211", "模型不存在，请检查模型代码"), GLM],
    [refuses("rate_limit", 429, "1302", "您的账户已达到速率限制，请您控制请求频率"), GLM],
    [refuses("context_overflow", 400, "1261", "Prompt 超长"), GLM],
    [refuses("content_refused", 400, "1301", "系统检测到输入或生成内容可能包含不安全或敏感内容"), GLM],
    [refuses("content_refused", "stream", "1301"), GLM],
    [refuses("other", 400, "1210", "API 调用参数有误，请检查文档"), GLM],
  ],
  minimax: [
    [does("wants its reasoning back"), "platform.minimaxi.com/docs/api-reference/text-anthropic-api"],
    [does("cuts a long file unless it is given a limit"), "@ai-sdk/anthropic"],
    [writes(`<minimax:tool_call>${invoke("", "calls")}</minimax:tool_call>`), UNCONFIRMED],
    [garbles(']<]minimax[>[<tool_call>\n]<]minimax[>[<invoke name="write_file">]<]minimax[>[<path>a.md]<]minimax[>[</path>]<]minimax[>[</invoke>'), "vllm-project/vllm, tests/tool_parsers/test_minimax_m3_tool_parser.py"],
    [refuses("no_balance", 500, "api_error", "insufficient balance (1008)"), MINIMAX],
    [refuses("context_overflow", 400, "bad_request_error", "invalid params, context window exceeds limit (2013)"), "MiniMax-AI/MiniMax-M2#119"],
    [refuses("content_refused", 500, "api_error", "input new_sensitive (1026)"), MINIMAX],
    [refuses("other", 400, "bad_request_error", "invalid params (2013)"), CLIENTS],
  ],
  ollama: [
    [does("cuts a long prompt in silence", { context_tokens: 8000 }), PI],
    [refuses("unknown_model", 404, "api_error", 'model "qwen" not found, try pulling it first'), CLIENTS],
    [refuses("context_overflow", 500, "", "the input length exceeds the context length"), CLIENTS],
    [refuses("no_vision", 500, "", "this model is missing data required for image input"), CLIENTS],
  ],
  vllm: [
    [writes(`\`\`\`json\n{"name": "write_file", "parameters": ${ARGUMENTS}}\n\`\`\``), UNCONFIRMED],
    [refuses("bad_key", 401, "", "Unauthorized"), HTTP],
    [refuses("unknown_model", "stream", "NotFoundError", "The model `qwen` does not exist."), UNCONFIRMED],
    [refuses("context_overflow", 400, "", "The decoder prompt (length 9000) is longer than the maximum model length of 8192."), CLIENTS],
    [refuses("no_vision", 400, "BadRequestError", "Qwen/Qwen3-8B is not a multimodal model"), "vllm-project/vllm#23402"],
  ],
  relay: [
    [does("wants some reasoning on every turn", { model: "deepseek-flash" }), DEEPSEEK_THINKING],
    [does("never sends a finish reason"), "earendil-works/pi#6225"],
    [does("ends a stream early, in good order"), "earendil-works/pi#8496"],
    [finishes("eos", true), UNCONFIRMED],
    [finishes("a reason of its own"), "earendil-works/pi#8473"],
    [refuses("no_balance", 402, "", "Payment Required"), HTTP],
    [refuses("no_balance", 403, "insufficient_user_quota", "user quota is not enough"), CLIENTS],
    [refuses("rate_limit", 429, ""), HTTP],
    [refuses("outage", 502, "", "Bad Gateway"), HTTP],
    [refuses("outage", 500, "", 'failed on {"max_tokens": 9, "note": "should be short"}'), HTTP],
    [refuses("outage", 408, ""), HTTP],
    [refuses("context_overflow", 413, "", "Request Entity Too Large"), HTTP],
    [refuses("no_vision", 400, "", "This model does not support image input"), UNCONFIRMED],
    [refuses("other", 404, "", "page not found"), HTTP],
  ],
};
