import { after as following, normalise, trimBlank } from "./normalise.ts";
import { type Ref, takeRef, trimSeparators } from "./parse.ts";

// Both languages are understood in every chat, whichever one the bot answers in.

export type Reading =
  /** A casual word such as 可以 may as well answer something else, and counts only where it cannot. */
  | { decision: "approve"; ref?: Ref; isCasual?: boolean }
  | { decision: "reject"; ref?: Ref; reason: string }
  /** An approving word with more after it, such as 通过，但是…, so its writer is asked. */
  | { decision: "unsure"; ref?: Ref; isCasual?: boolean };

// The patterns below are matched against normalised text: lower case and simplified characters.

const FORMAL_APPROVAL =
  /^(?:(?:同意|可以|予以)通过[了啦]?|我?(?:(?:审核|审批|确认|验收)?(?:通过){1,3}|批准|核准)[了吧啦]?|(?:(?:i )?approved?|lgtm)(?![a-z]))/;
// No 吧 here: 没问题吧 is a question, and 可以吧 a doubt.
const CASUAL_APPROVAL =
  /^(?:(?:我?同意(?:发布|交付)?|可以(?:发布?|交付|上线|的)?|没有?问题|准了)[了啦]?|(?:accept(?:ed)?|looks (?:good|great)(?: to me)?|good to go|ship it)(?![a-z]))/;
/** May stand beside an approval without weakening it, and is none by itself. */
const PLEASANTRY =
  /^(?:好的?|很好|不错|看过了|谢谢[你您啦]?|多谢|感谢|辛苦[了啦]?|(?:ok(?:ay)?|yes|thanks|thank you|thx|(?:great|good|nice) (?:work|job)|great)(?![a-z]))/;
// Only 驳回 may run straight into its reason: 退回政策 and 不通过也行 are ordinary speech.
const REJECTION =
  /^(?:驳回(?:一下)?|[打退]回去?(?=重[写做]|修改)|(?:(?:审核|审批|验收)?不予?(?:通过|批准)(?:审核|审批)?|[打退]回去?|拒绝|否决)(?=$|[了吧啦]?[\s\p{P}]|t-?\d)|(?:reject(?:ed)?|request(?:ing)? changes|changes requested)(?![a-z]))/u;
/** Marks that add nothing to a word. An ellipsis or a question mark is not among them. */
const FLOURISH =
  /^(?:[\s!！~～]|[。.．](?![。.．])|[👍👌👏🙏]\p{Emoji_Modifier}?|[✅✔🎉]|\ufe0f|\[(?:赞|ok|完成|鼓掌|thumbsup|done|applause|checkmark|lgtm)\])+/u;
/** 驳回了吗, 驳回的话, "reject?", "reject if": talk about rejecting. */
const TALKS_ABOUT_IT =
  /^(?:[的过是后吗么呢]|了(?!解)[^\s，,：:。！!]|之后|以后|还是|不了|按钮|[\s了]*[?？]|\s+(?:if|unless|or|by|button)\b)/;
/** No plain approval is longer, however many thanks come with it. */
const LONGEST_APPROVAL = 120;

export function readVerdict(typed: string): Reading | undefined {
  const { ref: leadingRef, rest } = takeRef(typed);
  const text = normalise(rest);
  const rejecting = REJECTION.exec(text)?.[0];
  if (rejecting) return readRejection(following(rest, rejecting.length), leadingRef);
  const approval = plainApproval(normalise(typed));
  if (approval) return approval;
  const formal = FORMAL_APPROVAL.exec(text)?.[0];
  const approving = formal ?? CASUAL_APPROVAL.exec(text)?.[0];
  if (!approving) return undefined;
  const { ref, rest: more } = takeRef(text.slice(approving.length));
  // Run on into other words, as in 通过邮件发我, it is no verdict at all.
  const standsApart = ref !== undefined || more === "" || /^\s*[\p{P}\p{S}]/u.test(text.slice(approving.length));
  return standsApart ? { decision: "unsure", ref: leadingRef ?? ref, isCasual: !formal } : undefined;
}

/** `after` is what follows the approving word. */
export function readApproval(after: string): Reading {
  return plainApproval(`approve ${normalise(after)}`) ?? { decision: "unsure", ref: takeRef(after).ref };
}

/** Approving words, at most one id, and pleasantries. One word of any other kind, and it is no approval. */
function plainApproval(text: string): Reading | undefined {
  // A tilde is a flourish, but a pair on each side strikes the words out.
  if (text.length > LONGEST_APPROVAL || /~~[^~]+~~/.test(text)) return undefined;
  const said = new Set<RegExp>();
  let ref: Ref | undefined;
  let mayBeginWord = true;
  for (let rest = trimBlank(text); rest !== ""; ) {
    // A comma with nothing after it is a sentence cut short.
    const gap = (FLOURISH.exec(rest) ?? /^[,，、:：](?=.)/s.exec(rest))?.[0];
    const id = /^(?:[tp][-－‐‑–—]?|[#＃])\d+(?![a-z])/.exec(rest)?.[0];
    const kind = [FORMAL_APPROVAL, CASUAL_APPROVAL, PLEASANTRY].find((words) => words.test(rest));
    // Run together, words change their sense: 通过可以 is about to say "but".
    const taken = gap ?? (ref ? undefined : id) ?? (mayBeginWord ? kind?.exec(rest)?.[0] : undefined);
    if (taken === undefined) return undefined;
    if (taken === id) ref = takeRef(id).ref;
    if (taken === id && !ref) return undefined;
    if (kind) said.add(kind);
    mayBeginWord = !kind;
    rest = rest.slice(taken.length);
  }
  if (!said.has(FORMAL_APPROVAL) && !said.has(CASUAL_APPROVAL)) return undefined;
  return { decision: "approve", ref, isCasual: !said.has(FORMAL_APPROVAL) && !ref };
}

function readRejection(after: string, leadingRef?: Ref): Reading | undefined {
  const { ref, rest } = leadingRef ? { ref: leadingRef, rest: trimSeparators(after) } : takeRejected(after);
  const runsOn = /^[^\s:：,，。]/.test(after) && !ref;
  const isQuestion = /^[吗么]?[?？]+$|^[吗么]$/.test(normalise(rest)) || (runsOn && /[吗么?？]$/.test(normalise(rest)));
  if (TALKS_ABOUT_IT.test(normalise(after)) || isQuestion) return undefined;
  const reason = trimSeparators(rest.replace(/^[了吧啦](?=$|[\s，,：:。！!])/, ""));
  return { decision: "reject", ref, reason: /^[\p{P}\s]*$/u.test(reason) ? "" : reason };
}

/** Past a colon the reason has begun, and `#1 标题太长`, `P2 的图` or `T3航站楼` belong to it. A lone `T3` is still an id. */
export function takeRejected(after: string): { ref?: Ref; rest: string } {
  const isReason = /^\s*[:：,，]/.test(after) && !/^[\s:：,，]+[tｔ]-?[\d０-９]+(?:$|[\s:：,，])/i.test(after);
  return isReason ? { rest: trimSeparators(after) } : takeRef(after);
}
