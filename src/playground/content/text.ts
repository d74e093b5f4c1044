import type { Directory } from "../tenant/directory.ts";
import type { Tenant } from "../tenant/tenant.ts";
import type { Mention } from "../tenant/timeline.ts";
import { attribute, EVERYONE, link, mention, scan } from "./inline.ts";
import type { Node } from "./nodes.ts";

const STYLES = { b: "strong", i: "em", u: "u", s: "del" } as const;
const BOT_MARKUP = /<at\s([^<>]*)>([^<]*)<\/at>|<([bius])>([\s\S]*?)<\/\3>/g;
const LABELLED_LINK = /\[([^[\]\n]+)\]\((https?:\/\/[^\s()]+)\)/g;
const BARE_URL = /https?:\/\/[\w\-.~:/?#@!$&*+,;=%]*[\w/#=]/g;

/** A bot's `text` message is not inert: mentions, links and four style tags are interpreted. */
export function readBotText(tenant: Tenant, text: string): Node[] {
  const readMarkup = ([, attributes = "", label = "", style, styled = ""]: RegExpExecArray): Node[] => {
    if (style) return [{ kind: STYLES[style as keyof typeof STYLES], children: readBotText(tenant, styled) }];
    const id = attribute(attributes, "user_id") ?? "";
    // Unlike a card, a text with a bad id is accepted. It just notifies nobody.
    return id === EVERYONE || tenant.directory.member(id) ? [mention(tenant, id)] : [`@${label}`];
  };
  const readLinks = (rest: string): Node[] =>
    scan(
      rest,
      LABELLED_LINK,
      ([, label = "", href = ""]) => link(href, [label]),
      (plain) => readBareUrls(tenant, plain),
    );
  return scan(text, BOT_MARKUP, readMarkup, readLinks);
}

export function readPersonText(tenant: Tenant, text: string, mentions: Mention[]): Node[] {
  const readKey = ([key]: RegExpExecArray): Node[] => {
    const found = mentions.find((candidate) => candidate.key === key);
    return [found ? mention(tenant, found.openId) : key];
  };
  return scan(text, /@_user_\d+|@_all/g, readKey, (rest) => readBareUrls(tenant, rest));
}

function readBareUrls(tenant: Tenant, text: string): Node[] {
  return tenant.switches.linkBareUrls ? scan(text, BARE_URL, ([url]) => link(url, [url])) : [text];
}

/** Does what the chat client does on sending: each `@name` becomes a numbered key, explained in `mentions`. */
export function encodeMentions(directory: Directory, typed: string): { text: string; mentions: Mention[] } {
  const everyone = { openId: EVERYONE, name: directory.everyoneName };
  const targets = new Map([
    ["bot", directory.bot],
    [EVERYONE, everyone],
    ...[everyone, directory.bot, ...directory.people()].map((target) => [target.name, target] as const),
  ]);
  // Longest first, and never inside a word or an email address.
  const names = [...targets.keys()]
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (/\w$/.test(name) ? "(?!\\w)" : ""));
  const mentions: Mention[] = [];
  let numbered = 0;
  const text = typed.replace(new RegExp(`(?<!\\w)@(${names.join("|")})`, "g"), (whole, name: string) => {
    const target = targets.get(name);
    if (!target) return whole;
    const known = mentions.find(({ openId }) => openId === target.openId);
    if (known) return known.key;
    const key = target === everyone ? "@_all" : `@_user_${++numbered}`;
    mentions.push({ key, ...target });
    return key;
  });
  return { text, mentions };
}
