import { isAbsolute } from "node:path";
import { z } from "zod";
import { expandTilde } from "../base/paths.ts";
import { LANGUAGES, type MessageKey } from "../base/text/locale.ts";
import type { ProxyRule } from "../proxy/rule.ts";

/** A rule's message is the locale key of its fix, translated once the language is known. */
export function fix(key: Extract<MessageKey, `fix.${string}`>): { error: string } {
  return { error: key };
}

const text = z.string(fix("fix.text"));
const count = z.int(fix("fix.count")).positive(fix("fix.count"));
const amount = z.number(fix("fix.amount")).positive(fix("fix.amount"));

function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, fix("fix.section"));
}

function isHttpUrl(value: string): boolean {
  return /^https?:\/\//i.test(value) && URL.canParse(value);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

/** Flags whichever of `keys` is empty once any of `triggers` is set. */
function requireWith(
  triggers: string[],
  keys: string[],
  message: { error: string },
): (values: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (values, context) => {
    if (!triggers.some((key) => values[key])) return;
    for (const key of keys) if (!values[key]) context.addIssue({ code: "custom", path: [key], message: message.error });
  };
}

const flag = z.boolean(fix("fix.boolean"));
const absolutePath = text.transform(expandTilde).refine(isAbsolute, fix("fix.absolute_path"));
const url = text.refine((value) => value === "" || isHttpUrl(value), fix("fix.url"));
const modelUrl = url.transform((value) => value.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, ""));
const price = z.number(fix("fix.amount")).min(0, fix("fix.amount"));

const openIds = z.array(z.string(fix("fix.open_ids")).startsWith("ou_", fix("fix.open_ids")), fix("fix.open_ids"));
const chatIds = z.array(z.string(fix("fix.chat_id")).startsWith("oc_", fix("fix.chat_id")), fix("fix.text_list"));
const dates = z.array(z.iso.date(fix("fix.dates")), fix("fix.dates"));
const timeOfDay = z.string(fix("fix.time")).regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, fix("fix.time"));

const tokens = z.int(fix("fix.count")).min(0, fix("fix.count"));
const requestSettings = {
  max_output_tokens: tokens.optional(),
  context_tokens: tokens.optional(),
  extra: z.record(z.string(), z.unknown(), fix("fix.section")).optional(),
};

const providerSchema = section({
  key: text.default(""),
  url: modelUrl.optional(),
  model: text.optional(),
  api: z.enum(["openai", "responses", "anthropic"], fix("fix.api")).optional(),
  ...requestSettings,
});

const priceSchema = section({ input: price, output: price, cached_input: price.optional() });

const projectSchema = section({
  path: absolutePath,
  verify: text.optional(),
  workspace: z.enum(["dir", "worktree"], fix("fix.workspace")).default("worktree"),
  chats: chatIds.default([]),
});

/** The keys of each entry, for the sections whose entries the user names. */
export const ENTRY_KEYS: Record<string, string[]> = {
  projects: Object.keys(projectSchema.shape),
  providers: Object.keys(providerSchema.shape),
  prices: Object.keys(priceSchema.shape),
};

export const configSchema = section({
  language: z.enum(LANGUAGES, fix("fix.language")),
  timezone: text.refine(isTimeZone, fix("fix.timezone")),
  admins: openIds,
  concurrency: count,
  role_concurrency: z.record(z.string(), count, fix("fix.section")),
  home_chat: text.regex(/^(oc_[\w-]+)?$/, fix("fix.chat_id")),
  page_pictures: flag,
  workspace: section({
    keep_days: z.number(fix("fix.amount")).min(0, fix("fix.amount")),
    gc_cron: z.string(fix("fix.cron")),
  }),
  projects: z.record(z.string(), projectSchema, fix("fix.section")),
  log_level: z.enum(["debug", "info", "warn", "error", "silent"], fix("fix.log_level")),
  server: section({
    host: text.min(1, fix("fix.text")),
    port: z.coerce.number(fix("fix.port")).int(fix("fix.port")).min(0, fix("fix.port")).max(65535, fix("fix.port")),
  }),
  web: section({
    public_url: text
      .regex(/^(https?:\/\/[^/?#@\s]+\/?)?$/i, fix("fix.origin"))
      .pipe(url)
      .transform((value) => value.replace(/\/$/, "")),
    link_days: amount,
  }),
  metrics: section({ token: text }),
  backup: section({ keep: z.int(fix("fix.count")).min(0, fix("fix.count")) }),
  feishu: section({
    app_id: text,
    app_secret: text,
    encrypt_key: text,
    verification_token: text,
    domain: text.refine((value) => /^(feishu|lark)$/i.test(value) || isHttpUrl(value), fix("fix.domain")),
    connection_mode: text.toLowerCase().pipe(z.enum(["", "webhook", "websocket"], fix("fix.connection_mode"))),
    timeout_seconds: amount,
    copies_kept: count,
    monthly_calls: z.int(fix("fix.count")).min(0, fix("fix.count")),
  }).superRefine(requireWith(["app_id", "app_secret"], ["app_id", "app_secret"], fix("fix.credentials"))),
  access: section({ chats: chatIds, people: openIds, other_tenants: flag }),
  model: section({
    url: modelUrl,
    key: text,
    name: text,
    fallback: text,
    stall_seconds: amount,
    ...requestSettings,
  }).superRefine(requireWith(["url", "key"], ["url", "name"], fix("fix.model"))),
  providers: z.record(z.string(), providerSchema, fix("fix.section")),
  prices: z.record(z.string(), priceSchema, fix("fix.section")),
  currency: text,
  search: section({
    provider: z.enum(["", "tavily", "bocha", "searxng"], fix("fix.search")),
    key: text,
    url,
  }).superRefine((search, context) => {
    const needed = search.provider === "searxng" ? "url" : search.provider ? "key" : "provider";
    requireWith(["provider", "key", "url"], [needed], fix("fix.search"))(search, context);
  }),
  fetch: section({ allow_private: z.array(text, fix("fix.text_list")) }),
  images: section({ url, key: text, model: text }).superRefine(
    requireWith(["url", "key", "model"], ["url", "model"], fix("fix.model")),
  ),
  sandbox: section({
    network: flag,
    timeout_seconds: amount,
    read_paths: z.array(absolutePath, fix("fix.text_list")),
    allow_unsandboxed: flag,
  }),
  queue: section({
    url: text.refine(
      (value) => value === "" || (/^rediss?:\/\//.test(value) && URL.canParse(value)),
      fix("fix.queue_url"),
    ),
    server_url: url,
    silence_seconds: amount,
  }),
  plans: section({ resume_cron: z.string(fix("fix.cron")) }),
  calendar: section({ holidays: dates, workdays: dates }),
  reminders: section({ from: timeOfDay, until: timeOfDay, max: z.int(fix("fix.count")).min(0, fix("fix.count")) }),
  limits: section({
    webhook_bytes: count,
    title_chars: count,
    body_chars: count,
    file_bytes: count.max(30 * 2 ** 20, fix("fix.file_bytes")),
    plan_tasks: count,
    commands_per_minute: count,
    run_minutes: amount,
    run_steps: count,
    failed_runs: count,
    agent_rejections: count,
    subtasks: z.int(fix("fix.count")).min(0, fix("fix.count")),
    request_tokens: count,
    chat_day_tokens: count,
    day_tokens: count,
  }),
});

/** `proxy` comes from the environment alone. */
export type Config = z.infer<typeof configSchema> & { proxy: ProxyRule };
