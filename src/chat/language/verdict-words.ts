import { after as following, normalise, trimBlank } from "./normalise.ts";
import { type Ref, takeRef, trimSeparators } from "./parse.ts";

// Both languages are understood in every chat, whichever one the bot answers in.

export type Reading =
  /** A casual word such as 可以 may as well answer something else, and counts only where it cannot. */
  | { decision: "approve"; ref?: Ref; isCasual?: boolean }
  | { decision: "reject"; ref?: Ref; reason: string }
  /** Sounds like a verdict, but a person should be asked. */
  | { decision: "unsure"; ref?: Ref };

// The patterns below are matched against `plain` text: lower case and simplified characters.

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
const MENTIONS_VERDICT = /通过|批准|驳回|打回|不同意|不行|approv|reject|lgtm/;
/** Said alone, these often mean approval, and as often something else. */
const LEANS_TO_APPROVAL =
  /^(?:(?:好的?|不错|很好|挺好的?|行)[\s,，!！。]*)?(?:就这[样版]|发(?:出去)?吧|审?过了|过|ok了|没有?意见|无异议|确认(?:无误)?|满意|pass(?:ed)?)[了吧]?[\s。.!！~]*$/;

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
  const approving = (FORMAL_APPROVAL.exec(text) ?? CASUAL_APPROVAL.exec(text))?.[0];
  if (approving) return { decision: "unsure", ref: leadingRef ?? takeRef(text.slice(approving.length)).ref };
  return MENTIONS_VERDICT.test(text) || LEANS_TO_APPROVAL.test(text)
    ? { decision: "unsure", ref: leadingRef }
    : undefined;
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

function readRejection(after: string, leadingRef?: Ref): Reading {
  const { ref, rest } = leadingRef ? { ref: leadingRef, rest: trimSeparators(after) } : takeRejected(after);
  const runsOn = /^[^\s:：,，。]/.test(after) && !ref;
  const isQuestion = /^[吗么]?[?？]+$|^[吗么]$/.test(normalise(rest)) || (runsOn && /[吗么?？]$/.test(normalise(rest)));
  if (TALKS_ABOUT_IT.test(normalise(after)) || isQuestion) return { decision: "unsure", ref };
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
    normalise(text),
  );
}

/** 好的 to a draft may mean "start" or only "I see". */
export function isAssent(text: string): boolean {
  return /^(?:(?:好的?|是的?|对的?|行|嗯|可以|没问题|就这样|不错|ok(?:ay)?|yes|sure|fine|good|👍)[吧啊呀]?[\s,，。.!！~]*)+$/iu.test(
    normalise(text),
  );
}

/** "Go ahead", and nothing more. */
export function isGoAhead(text: string): boolean {
  const go =
    /(?:那|就|现在|可以)*(?:开始|启动|开工)(?:执行|做)?[吧了啦]*|(?:let['’]s |please )?(?:start|go(?: ahead)?)/iu;
  const [, before] =
    new RegExp(`^(.*?)(?:${go.source})[\\s。.!！~]*$`, "iu").exec(text.length > 40 ? "" : normalise(text)) ?? [];
  return before === "" || (before !== undefined && isAssent(before));
}

/** A question, or a call to wait. */
export function isHesitant(text: string): boolean {
  return (
    isNeverMind(text) ||
    /[?？吗]|先别|先不|别动|不要|等一?[等下]|稍等|先等|\b(?:wait|hold on|not yet|don['’]t|do not)\b/i.test(
      normalise(text),
    )
  );
}

/** Thanks and acknowledgements, which ask for nothing. */
export function isCourtesy(text: string): boolean {
  return /^(?:(?:收到[了啦]?|知道了|了解|明白了?|好的|好|嗯|谢谢[你您啦]?|感谢|多谢|辛苦了?|thanks|thank you|thx|got it|ok(?:ay)?|👍|🙏)[\s,，。.!！~]*)+$/iu.test(
    normalise(text),
  );
}
