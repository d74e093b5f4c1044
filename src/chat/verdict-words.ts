import { type Ref, takeRef, trimSeparators } from "./parse.ts";

// Both languages are understood in every chat, whichever one the bot answers in.

export type Reading =
  /** A casual word such as 可以 may as well answer something else, and counts only where it cannot. */
  | { decision: "approve"; ref?: Ref; isCasual?: boolean }
  | { decision: "reject"; ref?: Ref; reason: string }
  /** Sounds like a verdict, but a person should be asked. */
  | { decision: "unsure"; ref?: Ref };

const FORMAL_APPROVAL = /^(?:(?:(?:审核|审批|确认)?通过|批准)[了吧啦]?|(?:approved?|lgtm)(?![a-z]))/i;
// No 吧 here: 没问题吧 is a question, and 可以吧 a doubt.
const CASUAL_APPROVAL =
  /^(?:(?:同意|可以发布?|可以|没问题)[了啦]?|(?:accept(?:ed)?|looks good(?: to me)?|ship it)(?![a-z]))/i;
// Only 驳回 may run straight into its reason: 退回政策 and 不通过也行 are ordinary speech.
const REJECTION =
  /^(?:驳回(?:一下)?|(?:(?:审核|审批)?不予?通过(?:审核|审批)?|[打退]回去?)(?=$|[了吧啦]?[\s\p{P}]|[tｔ]-?\d)|reject(?:ed)?(?![a-z]))/iu;
const MENTIONS_VERDICT = /通过|批准|驳回|打回|不同意|不行|approv|reject|lgtm/i;

/** Closing marks that add nothing to a word. An ellipsis or a question mark is not among them. */
const ONLY_FLOURISH = /^(?:\s|[!！~～]|[。.](?![。.])|👍\p{Emoji_Modifier}?|✅|\[(?:赞|OK|完成|THUMBSUP)\])*$/u;
/** 驳回了吗, 驳回的话, "reject?": talk about rejecting. */
const TALKS_ABOUT_IT = /^(?:[的过是后吗么呢]|了(?!解)[^\s，,：:。！!]|之后|以后|还是|[\s了]*[?？])/;

export function readVerdict(typed: string): Reading | undefined {
  const { ref: leadingRef, rest: text } = takeRef(typed);
  const rejecting = REJECTION.exec(text)?.[0];
  if (rejecting) return readRejection(text.slice(rejecting.length), leadingRef);
  const formal = FORMAL_APPROVAL.exec(text)?.[0];
  const approving = formal ?? CASUAL_APPROVAL.exec(text)?.[0];
  if (!approving) return MENTIONS_VERDICT.test(text) ? { decision: "unsure", ref: leadingRef } : undefined;
  const reading = readApproval(text.slice(approving.length), leadingRef);
  return reading.decision === "approve" ? { ...reading, isCasual: !formal && !reading.ref } : reading;
}

/** `after` is what follows the approving word. */
export function readApproval(after: string, leadingRef?: Ref): Reading {
  const { ref, rest } = takeRef(after);
  const isPlain = ONLY_FLOURISH.test(ref ? rest : after) && !(ref && leadingRef);
  return { decision: isPlain ? "approve" : "unsure", ref: leadingRef ?? ref };
}

function readRejection(after: string, leadingRef?: Ref): Reading {
  const { ref, rest } = leadingRef ? { ref: leadingRef, rest: trimSeparators(after) } : takeRejected(after);
  const runsOn = /^[^\s:：,，。]/.test(after) && !ref;
  const isQuestion = /^[吗么]?[?？]+$|^[吗么]$/.test(rest) || (runsOn && /[吗么?？]$/.test(rest));
  if (TALKS_ABOUT_IT.test(after) || isQuestion) return { decision: "unsure", ref };
  const reason = trimSeparators(rest.replace(/^[了吧啦](?=$|[\s，,：:。！!])/, ""));
  return { decision: "reject", ref, reason: /^[\p{P}\s]*$/u.test(reason) ? "" : reason };
}

/** Past a colon the reason has begun, and `#1 标题太长`, `P2 的图` or `T3航站楼` belong to it. A lone `T3` is still an id. */
export function takeRejected(after: string): { ref?: Ref; rest: string } {
  const isReason = /^\s*[:：,，]/.test(after) && !/^[\s:：,，]+[tｔ]-?[\d０-９]+(?:$|[\s:：,，])/i.test(after);
  return isReason ? { rest: trimSeparators(after) } : takeRef(after);
}

/** The answer of someone who was asked something and has changed their mind. */
export function isNeverMind(text: string): boolean {
  return /^(?:(?:算了|取消|没事了?|不用了|不要了|点错了|不驳回了|never ?mind|nvm|no|cancel|my mistake)[\s,，。.!！]*)+$/i.test(
    text,
  );
}

/** 好的 to a draft may mean "start" or only "I see". */
export function isAssent(text: string): boolean {
  return /^(?:(?:好的?|是的?|对的?|行|嗯+|可以|没问题|就这样|不错|ok(?:ay)?|yes|sure|fine|good|👍)[吧啊呀]?[\s,，。.!！~]*)+$/iu.test(
    text,
  );
}

/** "Go ahead", and nothing more. */
export function isGoAhead(text: string): boolean {
  const go =
    /(?:那|就|现在|可以)*(?:开始|启动|开工)(?:执行|做)?[吧了啦]*|(?:let['’]s |please )?(?:start|go(?: ahead)?)/iu;
  const [, before] = new RegExp(`^(.*?)(?:${go.source})[\\s。.!！~]*$`, "iu").exec(text.length > 40 ? "" : text) ?? [];
  return before === "" || (before !== undefined && isAssent(before));
}

/** A question, or a call to wait. */
export function isHesitant(text: string): boolean {
  return (
    isNeverMind(text) ||
    /[?？吗]|先别|先不|别动|不要|等一?[等下]|稍等|先等|\b(?:wait|hold on|not yet|don['’]t|do not)\b/i.test(text)
  );
}

/** Thanks and acknowledgements, which ask for nothing. */
export function isCourtesy(text: string): boolean {
  return /^(?:(?:收到[了啦]?|知道了|了解|明白了?|好的|好|嗯+|谢谢[你您啦]?|感谢|多谢|辛苦了?|thanks|thank you|thx|got it|ok(?:ay)?|👍|🙏)[\s,，。.!！~]*)+$/iu.test(
    text,
  );
}
