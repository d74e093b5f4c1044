function entity(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

/** Makes any text read as itself in a card's Markdown. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(
      /[&<>*_~`[\]\\|]|:(?=[A-Za-z]\w*:)|^[ \t]*[#+=-]/gm,
      (found) => found.slice(0, -1) + entity(found.slice(-1)),
    )
    .replace(/^([ \t]*\d+)([.)])(?=\s)/gm, (_, digits: string, mark: string) => digits + entity(mark));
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
