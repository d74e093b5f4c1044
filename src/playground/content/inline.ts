import type { Tenant } from "../tenant/tenant.ts";
import type { Node } from "./nodes.ts";

export const EVERYONE = "all";

export function mention({ directory }: Tenant, id: string, notifies: boolean = true): Node {
  return { kind: "mention", id, name: id === EVERYONE ? directory.everyoneName : directory.member(id)?.name, notifies };
}

export function isWebUrl(href: string): boolean {
  return /^https?:\/\//i.test(href);
}

/** Any other scheme stays text. */
export function link(href: string, children: Node[]): Node[] {
  return isWebUrl(href) ? [{ kind: "link", href, children }] : children;
}

/** Cuts `text` at each match of a global pattern, and turns the matches and the stretches between them into nodes. */
export function scan(
  text: string,
  pattern: RegExp,
  onMatch: (match: RegExpExecArray) => Node[],
  onRest: (rest: string) => Node[] = (rest) => [rest],
): Node[] {
  const parts: Node[][] = [];
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    parts.push(onRest(text.slice(position, match.index)), onMatch(match));
    position = match.index + match[0].length;
  }
  return [...parts, onRest(text.slice(position))].flat().filter((node) => node !== "");
}

/** Feishu takes attribute values in single quotes, double quotes or none. */
export function attribute(attributes: string, name: string): string | undefined {
  const match = new RegExp(`(?:^|\\s)${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s"'/]+))`).exec(attributes);
  return match?.[1] ?? match?.[2] ?? match?.[3];
}

/** The people named by the attributes of an `<at>` tag, in any of its spellings. */
export function atTargets(tenant: Tenant, attributes: string): Node[] {
  const ids = ["id", "ids", "user_id", "email"].map((name) => attribute(attributes, name)).find(Boolean) ?? "";
  return ids.split(",").map((id) => mention(tenant, id));
}

/** Text in which markup should be inert. Whether `<at>` really is, no source says. */
export function verbatim(tenant: Tenant, text: string): Node[] {
  if (!tenant.switches.atInsideCode) return [text];
  return scan(text, /<at\s([^<>]*)>(?:[^<]*<\/at>)?/g, (match) => atTargets(tenant, match[1] ?? ""));
}

const NAMED_ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" }));

export function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,7})|#x([\da-f]{1,6})|([a-z]+));/gi, (whole, decimal, hex, name) => {
    if (name) return NAMED_ENTITIES.get(name) ?? whole;
    const point = decimal ? Number(decimal) : Number.parseInt(hex, 16);
    return point > 0 && point <= 0x10ffff ? String.fromCodePoint(point) : "\ufffd";
  });
}
