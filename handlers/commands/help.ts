import type { Chat } from "../../src/board/chats.ts";
import { type Card, card, footnote, markdown } from "../../src/chat/cards/elements.ts";
import { section } from "../../src/chat/cards/parts.ts";
import type { ChatText } from "../../src/chat/chat-text.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { enqueue } from "../../src/chat/outbound/outbox.ts";

export type CommandGroups = Record<"work" | "review" | "tasks" | "memory" | "settings", Command[]>;

/** Lists every command that has `usage.<name>` and `help.<name>` in the locale. */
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
  const sections = (Object.keys(groups) as (keyof CommandGroups)[]).map((group) => {
    const lines = groups[group].flatMap(({ name }) => {
      const [usage, help] = [`usage.${name}`, `help.${name}`];
      return chatText.locale.has(usage) && chatText.locale.has(help)
        ? `- **${chatText.rich(usage)}** ${chatText.rich(help)}`
        : [];
    });
    return section(chatText.text(`help.group.${group}`), lines.join("\n"));
  });
  return card({ title: chatText.text("help.title"), colour: "indigo" }, [
    ...sections,
    footnote(chatText.text("help.footnote")),
  ]);
}

export function onJoin(chatText: ChatText, chat: Chat): void {
  const welcome = card({ title: chatText.text("welcome.title"), colour: "indigo" }, [
    markdown(chatText.rich("welcome.body", { writer: chatText.role("writer"), reviewer: chatText.role("reviewer") })),
    chat.history === "on" && footnote(chatText.text("welcome.history")),
    footnote(chatText.text("welcome.footnote")),
  ]);
  enqueue(chatText.board, { chatId: chat.id, purpose: "answer" }, { type: "card", card: welcome });
}
