import { decodeHTML } from "entities";
import { addressAt } from "../../base/markdown/inline-rules.ts";

function entity(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

/** Makes any text read as itself in a card's Markdown. Its web addresses can be tapped. */
export function escapeMarkdown(text: string): string {
  let [markdown, done] = ["", 0];
  for (const { index } of text.matchAll(/https?:\/\//gi)) {
    const address = index < done ? undefined : addressAt(text, index);
    if (!address) continue;
    markdown += escapeLabel(text.slice(done, index)).replace(/!$/, entity);
    done = index + address.length;
    // Feishu links a bare address by itself, but only a space tells it where the address ends.
    const isPlain = /^[a-z\d:/.?=#%-]+$/i.test(address) && /^(?:\n| ?$| \S)/.test(text.slice(done, done + 2));
    markdown += isPlain ? address : linkTo(address, address);
  }
  return markdown + escapeLabel(text.slice(done));
}

/** The same, with nothing in it that Feishu would link. */
export function escapeLabel(text: string): string {
  return (
    text
      .replace(
        /[&<>*_~`[\]\\|]|:(?=[A-Za-z]\w*:|\/\/)|www\.|^[ \t]*[#+=:-]/gim,
        (found) => found.slice(0, -1) + entity(found.slice(-1)),
      )
      .replace(/^([ \t]*\d+)([.)])(?=\s|$)/gm, (_, digits: string, mark: string) => digits + entity(mark))
      // Indented lines would become code.
      .replace(/^(?: {2}| ?\t)[ \t]*(?!\n)/gm, (indent) => "&#160;".repeat(indent.replaceAll("\t", "    ").length))
  );
}

export function linkTo(address: string, label: string): string {
  const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  const safe = address
    .replace(/[()<>\\`|]/g, percent)
    // Feishu reads `&reg` and `&copy` in an address as ® and ©.
    .replace(/&#?\w+;?/g, (found) =>
      decodeHTML(found) === found ? found : `&${percent(found.charAt(1))}${found.slice(2)}`,
    );
  return `[${escapeLabel(label)}](${safe})`;
}

/** Entities are not read inside code, and Feishu may still act on its own tags there. */
export function defuseCode(code: string): string {
  return code.replace(/<(?=\/?(at|person)\b)/gi, "＜");
}

/** Text messages act on tags and links, and have no escape. */
export function defuseText(text: string): string {
  return text.replace(/<(?=\/?(at|a|b|i|u|s)\b)/gi, "＜").replaceAll("](", "] (");
}

/** Notifies the person. */
export function mention(openId: string): string {
  return `<at id=${openId}></at>`;
}

/** Shows the person's name without notifying them. */
export function personTag(openId: string): string {
  return `<person id='${openId}'></person>`;
}

export function coloured(colour: "grey" | "green" | "red" | "blue", safeMarkdown: string): string {
  return `<font color='${colour}'>${safeMarkdown}</font>`;
}
