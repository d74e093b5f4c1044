import type { MessageContext } from "../context.ts";
import type { Named } from "./parse.ts";

/** What the planner may do with a command that someone has asked for in words. */
export type InWords = "run" | "offer" | "never";

export interface Command extends Named {
  /** For the planner: its operands, and what it does. Empty where `propose_plan` does the job better. */
  guide: string;
  /** Whatever approves, starts, cancels, removes, spends more or changes who decides is only offered, as a button. */
  inWords: InWords | ((args: string) => InWords);
  /**
   * How its word counts with no slash. By default: said to the bot, and under a card only alone or with an id.
   * - `never`: the verdict words read it instead.
   * - `id`: only with an id and no more, or alone under a card. `取消 T3 的第二段` cancels nothing.
   * - `plan`: the same, and also alone when said to the bot, but not under a card that is no plan's.
   * - `reply`: it is meant to be said under a card or a file, so there it needs no @ either.
   * - `unprompted`: by default, but not while a question waits for the speaker, which the words may be answering.
   */
  withoutSlash?: "never" | "id" | "plan" | "reply" | "unprompted";
  /** Its arguments, if the text is a documented sentence that stands for it, such as `用 v2`. */
  phrase?(text: string, schedule?: ScheduleInSight): string | undefined;
  /** A reviewer outside the allowed chats may use it. */
  isOpenToGuests?: true;
  run(ctx: MessageContext, args: string): void;
}

/** The schedule whose notice or command is quoted, or whose thread the message is in. */
export interface ScheduleInSight {
  id: number;
  /** Work that it has made is there too, and is what 取消 means. */
  hasWork: boolean;
}
