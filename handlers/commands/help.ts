import type { Chat } from "../../src/board/chats.ts";
import { type Card, card, footnote, markdown } from "../../src/chat/cards/elements.ts";
import { section } from "../../src/chat/cards/parts.ts";
import type { Voice } from "../../src/chat/chat-text.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { enqueue } from "../../src/chat/outbound/outbox.ts";

export type CommandGroups = Record<"work" | "review" | "tasks" | "memory" | "settings", Command[]>;

/** Lists every command that has `usage.<name>` and `help.<name>` in the locale. */
export function helpCommand(groups: CommandGroups): Command {
  return { name: "help", aliases: ["帮助"], run: (turn) => turn.show(helpCard(turn.voice, groups)) };
}

function helpCard(voice: Voice, groups: CommandGroups): Card {
  const sections = (Object.keys(groups) as (keyof CommandGroups)[]).map((group) => {
    const lines = groups[group].flatMap(({ name }) => {
      const [usage, help] = [`usage.${name}`, `help.${name}`];
      return voice.locale.has(usage) && voice.locale.has(help) ? `- **${voice.rich(usage)}** ${voice.rich(help)}` : [];
    });
    return section(voice.text(`help.group.${group}`), lines.join("\n"));
  });
  return card({ title: voice.text("help.title"), colour: "indigo" }, [
    ...sections,
    footnote(voice.text("help.footnote")),
  ]);
}

export function onJoin(voice: Voice, chat: Chat): void {
  const welcome = card({ title: voice.text("welcome.title"), colour: "indigo" }, [
    markdown(voice.rich("welcome.body", { writer: voice.role("writer"), reviewer: voice.role("reviewer") })),
    footnote(voice.text("welcome.footnote")),
  ]);
  enqueue(voice.board, { chatId: chat.id, purpose: "answer" }, { type: "card", card: welcome });
}
