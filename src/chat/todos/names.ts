import { normalise } from "../language/normalise.ts";
import type { Member } from "../messenger.ts";

// How colleagues call each other, held against the names in a group's list.

const TITLES = "总监|经理|主任|老师|老板|同学|律师|总|工|哥|姐|董";
/** 小王, 老周, 阿敏, 陈总, 敏姐. */
const FAMILIAR = new RegExp(`^(?:[小老阿](\\p{Script=Han})|(\\p{Script=Han}{1,2})(?:${TITLES}))$`, "u");
const LONGEST_FAMILIAR = 4;

function plain(name: string): string {
  return normalise(name).replace(/\s+/g, " ").trim();
}

/** Everyone who may be meant. A whole name rules out the looser readings. */
export function membersCalled(typed: string, members: Member[]): Member[] {
  const called = plain(typed);
  const [, afterPrefix, beforeTitle] = FAMILIAR.exec(called) ?? [];
  const part = afterPrefix ?? beforeTitle;
  const mayBeGivenName = /^[小阿]|[哥姐]$/.test(called);
  const isLoosely = (name: string): boolean => {
    // A list may add to a name, as in "王小川 Leo (市场部)".
    const words = name.split(/[^\p{L}]+/u);
    if (/^[a-z ]+$/.test(called)) return ` ${words.join(" ")} `.includes(` ${called} `);
    const fits = (word: string): boolean =>
      (called.length > 1 && word.endsWith(called)) ||
      (part !== undefined && (word.startsWith(part) || (mayBeGivenName && word.endsWith(part))));
    return words.some(fits);
  };
  if (called === "") return [];
  const exact = members.filter(({ name }) => plain(name) === called);
  return exact.length > 0 ? exact : members.filter(({ name }) => isLoosely(plain(name)));
}

/**
 * The name that a sentence starts with. Unless an @ marks it, only a whole name may run into the next word:
 * 小红书 is not 小红. Nor does 王芳的合同 name an owner.
 */
export function leadingName(text: string, members: Member[], isMarked: boolean): string | undefined {
  const whole = members
    .map(({ name }) => name)
    .filter((name) => name !== "" && plain(text.slice(0, name.length)) === plain(name))
    .filter((name) => !/^[a-z]{2}$/i.test(text.slice(name.length - 1, name.length + 1)))
    .sort((a, b) => b.length - a.length)[0];
  if (whole) return isMarked || text[whole.length] !== "的" ? text.slice(0, whole.length) : undefined;
  const [word = ""] = /^[^\s,，:：]*/.exec(text) ?? [];
  const starts = Array.from({ length: LONGEST_FAMILIAR - 1 }, (_, at) => word.slice(0, LONGEST_FAMILIAR - at));
  const candidates = isMarked && !/^[a-z]/i.test(word) ? [word, ...starts] : [word];
  return (
    candidates.find((name) => membersCalled(name, members).length > 0) ??
    (word !== text && FAMILIAR.test(word) ? word : undefined)
  );
}
