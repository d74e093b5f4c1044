import { type Ref, takeRef, trimSeparators } from "./parse.ts";

// Both languages are understood in every chat, whichever one the bot answers in.

export type Reading =
  | { decision: "approve"; ref?: Ref }
  | { decision: "reject"; ref?: Ref; reason: string }
  /** Sounds like a verdict, but a person should be asked. */
  | { decision: "unsure"; ref?: Ref };

const APPROVING =
  "(?:审核|审批|确认)?通过|批准|同意|可以发布?|可以|没问题|approved?|accept(?:ed)?|lgtm|looks good(?: to me)?|ship it";
const STARTS_APPROVING = new RegExp(`^(?:${APPROVING})(?!(?<=[a-z])[a-z])[了吧啦]?`, "i");
const STARTS_REJECTING = /^(?:驳回|(?:审核|审批)?不予?通过|打回|退回|reject(?:ed)?(?![a-z]))/i;
const MENTIONS_VERDICT = /通过|批准|驳回|打回|approv|reject|lgtm/i;

/** Closing marks that add nothing to a word. An ellipsis or a question mark is not among them. */
const ONLY_FLOURISH = /^(?:\s|[!！~～]|[。.](?![。.])|👍\p{Emoji_Modifier}?|✅|\[(?:赞|OK|完成|THUMBSUP)\])*$/u;
/** 驳回了吗, 不通过的话, "reject it?": talk about rejecting. */
const TALKS_ABOUT_IT = /^(?:[的过是后吗么呢]|了(?!解)[^\s，,：:。！!]|之后|以后|还是|[\s了]*[?？])/;

export function readVerdict(typed: string): Reading | undefined {
  const { ref: leadingRef, rest: text } = takeRef(typed);
  const rejecting = STARTS_REJECTING.exec(text)?.[0];
  if (rejecting) return readRejection(text.slice(rejecting.length), leadingRef);
  const approving = STARTS_APPROVING.exec(text)?.[0];
  if (approving) return readApproval(text.slice(approving.length), leadingRef);
  return MENTIONS_VERDICT.test(text) ? { decision: "unsure", ref: leadingRef } : undefined;
}

/** `after` is what follows the approving word. */
export function readApproval(after: string, leadingRef?: Ref): Reading {
  const { ref, rest } = takeRef(after);
  const isPlain = ONLY_FLOURISH.test(ref ? rest : after) && !(ref && leadingRef);
  return { decision: isPlain ? "approve" : "unsure", ref: leadingRef ?? ref };
}

export function readRejection(after: string, leadingRef?: Ref): Reading {
  const { ref, rest } = leadingRef ? { ref: leadingRef, rest: trimSeparators(after) } : takeRef(after);
  const runsOn = /^[^\s:：,，。]/.test(after) && !ref;
  const isQuestion = /^[吗么]?[?？]+$|^[吗么]$/.test(rest) || (runsOn && /[吗么?？]$/.test(rest));
  if (TALKS_ABOUT_IT.test(after) || isQuestion) return { decision: "unsure", ref };
  const reason = trimSeparators(rest.replace(/^[了吧啦](?=$|[\s，,：:。！!])/, ""));
  return { decision: "reject", ref, reason: /^[\p{P}\s]*$/u.test(reason) ? "" : reason };
}

/** The answer of someone who was asked for a reason and has changed their mind. */
export function isNeverMind(text: string): boolean {
  return /^(?:算了|没事了?|不用了|点错了|不驳回了|never ?mind|nvm|no|my mistake)[\s。.!！]*$/i.test(text);
}

/** Thanks and acknowledgements, which ask for nothing. */
export function isCourtesy(text: string): boolean {
  return /^(?:(?:收到|好的|好|嗯+|谢谢|多谢|辛苦了?|thanks|thank you|thx|got it|ok(?:ay)?|👍|🙏)[\s,，。.!！~]*)+$/iu.test(
    text,
  );
}
