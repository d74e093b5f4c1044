import type { Syntax } from "../src/base/arguments.ts";
import { Arguments } from "../src/base/arguments.ts";
import { Refusal } from "../src/base/refusal.ts";
import { phraseOf } from "../src/base/text/locale.ts";
import { shorten } from "../src/base/text/shorten.ts";
import type { About, MessageContext } from "../src/chat/context.ts";
import { splitCommandLine } from "../src/chat/language/command-line.ts";
import { takeMentions } from "../src/chat/language/mentions.ts";
import type { Verb, VerbContext } from "../src/verbs/verb.ts";
import { runInChat } from "../src/verbs/verb.ts";
import { originOf, ownWords, readInputs } from "./inputs/inputs.ts";

// The CLI's verbs, typed in a chat.

const ANSWER_CHARS = 8000;

export function chatSyntax({ name, operands, flags = {}, chatFlags = [], unsupported }: Verb): Syntax {
  return {
    name,
    operands,
    unsupported,
    flags: Object.fromEntries(Object.entries(flags).filter(([flag]) => chatFlags.includes(flag))),
  };
}

export function runLine(ctx: MessageContext, verb: Verb, line: string): void {
  if (!verb.chatFlags) throw new Refusal("shell_only", { name: verb.name });
  const argv = splitCommandLine(line, verb);
  const flags = argv.slice(0, argv.indexOf("--")).map((flag) => /^--([^=]*)/.exec(flag)?.[1] ?? "");
  const forbidden = flags.find((flag) => Object.hasOwn(verb.flags ?? {}, flag) && !verb.chatFlags?.includes(flag));
  if (forbidden) throw new Refusal("shell_only", { name: `--${forbidden}` });
  const isPerson = (arg: string, at: number): boolean =>
    /^--(assignee|reviewer)=/.test(arg) || (verb.name === "assign" && at === argv.length - 1);
  runVerb(
    ctx,
    verb,
    argv.map((arg, at) => (isPerson(arg, at) ? withOpenId(ctx, arg) : ctx.spelled(arg))),
  );
}

/** Only a real mention names a person: a typed id could be anyone's, or nobody's. */
function withOpenId(ctx: MessageContext, arg: string): string {
  const { ids, rest } = takeMentions(arg, ctx.message.mentions);
  if (/ou_/.test(rest) || ids.length > 1)
    throw new Refusal("not_a_person", { name: ctx.spelled(arg.replace(/^--\w+=/, "")) });
  return ids.length === 1 ? `${/^--\w+=/.exec(arg)?.[0] ?? ""}@${ids[0]}` : arg;
}

export function runVerb(ctx: MessageContext, verb: Verb, argv: string[], about?: About): void {
  const args = new Arguments(chatSyntax(verb), argv, false);
  const { text, isShownByCard, refusals = [] } = runInChat(verb, contextOf(ctx), args);
  if (!text && refusals.length === 1) throw refusals[0];
  if (text && !isShownByCard) ctx.tell(shorten(text, ANSWER_CHARS), about);
  for (const { key, params } of refusals.map(phraseOf)) ctx.answer(key, params);
}

function contextOf(ctx: MessageContext): VerbContext {
  const chat = {
    id: ctx.chat.id,
    at: ctx.chatText.at,
    writtenAt: ctx.message.writtenAt,
    origin: originOf(ctx),
    inputs() {
      const { quotedText, files } = readInputs(ctx);
      // The planner may have reworded the request, so the person's own words go with it.
      const said = ownWords(ctx);
      const ownText =
        said && !ctx.spelled(ctx.text).includes(said) ? ctx.chatText.text("task.own_words", { text: said }) : "";
      return { quotedText, ownText, files };
    },
  };
  return { ...ctx.services, locale: ctx.chatText.locale, actor: ctx.actor, chat };
}
