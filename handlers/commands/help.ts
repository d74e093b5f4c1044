import type { Chat } from "../../src/board/chats.ts";
import { type Card, card, type Element, footnote, markdown, panel } from "../../src/chat/cards/elements.ts";
import { escapeMarkdown } from "../../src/chat/cards/escape.ts";
import { section } from "../../src/chat/cards/parts.ts";
import type { ChatText } from "../../src/chat/chat-text.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { enqueue } from "../../src/chat/outbound/outbox.ts";

export type CommandGroups = Record<"work" | "review" | "tasks" | "memory" | "settings", Command[]>;

export function helpCommand(groups: CommandGroups): Command {
  return {
    name: "help",
    aliases: ["帮助"],
    guide: ": lists the commands",
    inWords: "run",
    run: (ctx) => ctx.show(helpCard(ctx.chatText, groups)),
  };
}

function helpCard(chatText: ChatText, groups: CommandGroups): Card {
  return card({ title: chatText.text("help.title"), colour: "indigo" }, [
    examples(chatText),
    markdown(chatText.rich("help.follow_up")),
    allCommands(chatText, groups),
  ]);
}

export function onJoin(chatText: ChatText, chat: Chat, groups: CommandGroups): void {
  const welcome = card({ title: chatText.text("welcome.title"), colour: "indigo" }, [
    examples(chatText),
    markdown(chatText.rich("welcome.body", { writer: chatText.role("writer"), reviewer: chatText.role("reviewer") })),
    allCommands(chatText, groups),
    chat.history === "on" && footnote(chatText.text("welcome.history")),
  ]);
  enqueue(chatText.board, { chatId: chat.id, purpose: "answer" }, { type: "card", card: welcome });
}

function examples(chatText: ChatText): Element {
  const [lead, ...sentences] = chatText.text("help.examples").split("\n").map(escapeMarkdown);
  return markdown([lead, ...sentences].join("\n- "));
}

/** Lists every command that has `usage.<name>` and `help.<name>` in the locale. */
function allCommands(chatText: ChatText, groups: CommandGroups): Element {
  const sections = (Object.keys(groups) as (keyof CommandGroups)[]).map((group) => {
    const lines = groups[group].flatMap(({ name }) => {
      const [usage, help] = [`usage.${name}`, `help.${name}`];
      return chatText.locale.has(usage) && chatText.locale.has(help)
        ? `- **${chatText.rich(usage)}** ${chatText.rich(help)}`
        : [];
    });
    return section(chatText.text(`help.group.${group}`), lines.join("\n"));
  });
  return panel(chatText.text("help.all"), [...sections, footnote(chatText.text("help.footnote"))]);
}
