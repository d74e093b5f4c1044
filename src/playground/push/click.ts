import { z } from "zod";
import { acceptCard, checkSize, parseJson } from "../content/accept.ts";
import { readCard } from "../content/card.ts";
import type { ChatMessage } from "../content/message.ts";
import { findAll, type InputNode } from "../content/nodes.ts";
import { Refusal } from "../refusal.ts";
import type { Person } from "../tenant/directory.ts";
import { CARD_LIFETIME_MS } from "../tenant/settings.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { contentSchema, type StoredMessage } from "../tenant/timeline.ts";
import { clickCallback } from "./envelopes.ts";
import type { Answer, Receiver } from "./receiver.ts";

export interface Click {
  from: Person;
  messageId: string;
  label: string;
  /** Which of several buttons with this label, from 0. */
  nth?: number;
  form?: Record<string, string>;
  /** An earlier reading of the message, to click on a screen that has not yet shown the latest edit. */
  asSeen?: ChatMessage;
}

const toastSchema = z.object({
  type: z.enum(["info", "success", "warning", "error"]).default("info"),
  content: z.string(),
});
const answerSchema = z.object({
  toast: toastSchema.optional(),
  card: z.object({ type: z.literal("raw"), data: contentSchema }).optional(),
});

export interface ClickResult {
  toast?: z.infer<typeof toastSchema>;
  /** The code that the chat client would show. */
  error?: number;
  /** Required inputs that were left empty. The client stops such a click, so the bot hears nothing. */
  missing?: string[];
}

const ERRORS = {
  notConfigured: 200340,
  late: 200341,
  unreachable: 200342,
  badStatus: 200671,
  badAnswer: 200672,
  badCard: 200673,
  oldSchema: 200830,
  // Feishu documents no code for a click on an expired card. This is the one for updating it.
  expired: 230031,
};

export class NoSuchButton extends Error {}

/** Presses a button. There is one attempt: Feishu never retries a click. */
export async function click(tenant: Tenant, receiver: Receiver | undefined, options: Click): Promise<ClickResult> {
  const { from, messageId, label, nth = 0, form = {}, asSeen } = options;
  const card = tenant.timeline.get(messageId);
  if (card?.type !== "interactive") throw new NoSuchButton(`${messageId} is not a card`);
  const { nodes } = readCard(tenant, (asSeen ?? card).content);
  const buttons = findAll(nodes, "button").filter((candidate) => candidate.label === label);
  const button = buttons[nth];
  if (!button || button.disabled) throw new NoSuchButton(`The card has no button "${label}" that can be pressed`);
  if (tenant.now() - card.createTime > CARD_LIFETIME_MS) return { error: ERRORS.expired };

  const submits = button.formAction === "submit";
  const ownForm = findAll(nodes, "form").filter((node) => submits && findAll([node], "button").includes(button));
  const inputs = findAll(ownForm, "input");
  const values = fill(inputs, form);
  const missing = inputs.filter((input) => input.required && !values[input.name]).map((input) => input.name);
  if (missing.length > 0) return { missing };
  if (button.value === undefined && !submits) return {};
  if (!receiver || (button.value === undefined && tenant.switches.submitNeedsValue)) {
    return { error: ERRORS.notConfigured };
  }

  const action = {
    tag: "button",
    value: submits && !tenant.switches.submitSendsValue ? undefined : button.value,
    name: button.name,
    ...(submits && { timezone: "Asia/Shanghai", form_value: values }),
  };
  const { clicking } = tenant;
  clicking.push(card.id);
  const answer = await receiver
    .deliver(clickCallback(tenant, from.openId, card, action))
    .finally(() => clicking.splice(clicking.indexOf(card.id), 1));
  return applyAnswer(tenant, card, answer);
}

function fill(inputs: InputNode[], typed: Record<string, string>): Record<string, string> {
  const stray = Object.keys(typed).find((name) => !inputs.some((input) => input.name === name));
  if (stray !== undefined) throw new NoSuchButton(`The button submits no input named "${stray}"`);
  return Object.fromEntries(
    inputs.map(({ name, initial, maxLength }) => [name, [...(typed[name] ?? initial)].slice(0, maxLength).join("")]),
  );
}

function applyAnswer(tenant: Tenant, clicked: StoredMessage, answer: Answer): ClickResult {
  if ("failure" in answer) return { error: ERRORS[answer.failure] };
  if (answer.status !== 200) return { error: ERRORS.badStatus };
  const parsed = answerSchema.safeParse(parseJson(answer.body));
  if (!parsed.success) return { error: ERRORS.badAnswer };
  const { toast, card } = parsed.data;
  const current = tenant.timeline.get(clicked.id) ?? clicked;
  if (card) {
    if (card.data.schema !== "2.0") return { error: ERRORS.oldSchema };
    try {
      checkSize("interactive", Buffer.byteLength(JSON.stringify(card.data)));
      tenant.timeline.edit(current, acceptCard(tenant, card.data), tenant.now());
    } catch (error) {
      if (error instanceof Refusal) return { error: ERRORS.badCard };
      throw error;
    }
  } else if (tenant.switches.earlyPatch === "reverted" && current.edits > clicked.edits) {
    tenant.timeline.edit(current, clicked.content, tenant.now());
  }
  return toast ? { toast } : {};
}
