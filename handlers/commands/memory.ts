import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { taskRef } from "../../src/board/ids.ts";
import { checkMayManage, checkMayManageOwn } from "../../src/board/permissions.ts";
import { findTask } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { normalise } from "../../src/chat/language/normalise.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { memoryText, ruleRef } from "../../src/memory/describe.ts";
import { findMemory, forget, MAX_RULE_CHARS, recall, remember, rememberFile, rulesOf } from "../../src/memory/index.ts";
import { materialOf } from "../inputs/material.ts";

const RECORDS_SHOWN = 5;
/** `这条`, and nothing more. */
const ONLY_POINTS = /^(?:上面)?(?:这一?[条句个点段](?:话|要求|规则)?|this(?: one| rule)?|that)[吧。.!！]*$/;

export const memoryCommands: Command[] = [
  {
    name: "recall",
    aliases: ["回忆"],
    guide: "[WORDS]: shows the standing rules, and past work that matches",
    inWords: "run",
    run(ctx, args) {
      const { board, chat, chatText } = ctx;
      const words = ctx.spelled(args);
      const rules = rulesOf(board, chat.id).filter((rule) => hasWords(memoryText(rule, chatText.locale), words));
      const found = [...rules, ...recall(board, chat.id, words, RECORDS_SHOWN)];
      if (found.length > 0) ctx.tell(found.map((memory) => memoryText(memory, chatText.locale)).join("\n\n"));
      else ctx.answer(args === "" ? "memory.no_rules" : "memory.nothing");
    },
  },
  {
    name: "remember",
    aliases: ["记住", "记住这个"],
    guide: "TEXT: keeps a standing rule, or the quoted file, for all later work here",
    inWords: "run",
    run: rememberSome,
  },
  { name: "forget", aliases: ["忘记"], guide: "R2: removes a standing rule", inWords: "offer", run: forgetOne },
];

function hasWords(text: string, words: string): boolean {
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}

function rememberSome(ctx: MessageContext, args: string): void {
  const { board, chat, actor } = ctx;
  const typed = ctx.spelled(args);
  const { quotedText, files } = materialOf(ctx, typed);
  const words = quotedText !== "" && ONLY_POINTS.test(normalise(typed)) ? "" : typed;
  // A short message, quoted with nothing more said, is itself the rule.
  const isRule = quotedText === "" || ((words === "" || ctx.message.act) && [...quotedText].length <= MAX_RULE_CHARS);
  if (files.length === 0 && isRule) {
    if (words === "" && quotedText === "") throw new Refusal("empty_rule");
    ctx.answer("memory.remembered", { ref: ruleRef(remember(board, actor, chat.id, words || quotedText).id) });
    return;
  }
  const name = `${[...oneLine(quotedText.replace(/^[#\s]+/, "").split("\n", 1)[0] ?? "", 40)].slice(0, 20).join("")}.md`;
  const written = isRule ? [] : [board.files.put(name, Buffer.from(quotedText))];
  const kept = [...files, ...written].map((file) =>
    rememberFile(board, actor, chat.id, file, words || (isRule ? quotedText : "")),
  );
  ctx.answer("memory.remembered_files", {
    files: [...new Set(kept.map(({ id, file }) => `${ruleRef(id)} ${file.name}`))],
    ref: ruleRef(kept[0]?.id ?? 0),
  });
}

/** By a rule's id, its exact words or its file's name, or by the id of the task that a record is of. */
function forgetOne(ctx: MessageContext, args: string): void {
  const { board, chat, actor } = ctx;
  const { ref, rest } = takeRef(args);
  const id = Number(/^r-?(\d+)$/i.exec(args.normalize("NFKC"))?.[1]);
  // Rules and records are numbered together, so R1 may well be some task's record, which nobody means by it.
  const memory =
    ref?.kind === "task" && rest === ""
      ? findMemory(board, chat.id, { taskId: ref.id })
      : rulesOf(board, chat.id).find(
          (rule) => rule.id === id || (args !== "" && [rule.text, rule.file?.name].includes(ctx.spelled(args))),
        );
  if (!memory) throw new Refusal("nothing_to_forget");
  // A draft's step may have been revised away since it left its record.
  const task = findTask(board, memory.taskId ?? 0);
  if (task) checkMayManage(board, actor, task.requestId);
  else
    checkMayManageOwn(
      board,
      actor,
      chat.id,
      memory.author,
      memory.taskId ? taskRef(memory.taskId) : ruleRef(memory.id),
    );
  forget(board, memory.id);
  ctx.answer("memory.forgotten", { text: oneLine(memory.file?.name || memory.text || memory.title, 60) });
}
