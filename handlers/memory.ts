import { checkMayManage, checkMayManageOwn } from "../src/board/permissions.ts";
import { getTask } from "../src/board/tasks.ts";
import { takeRef } from "../src/chat/parse.ts";
import type { Command } from "../src/chat/router.ts";
import type { Turn } from "../src/chat/turn.ts";
import { memoryText, ruleRef } from "../src/memory/describe.ts";
import { findMemory, forget, recall, remember, rulesOf } from "../src/memory/index.ts";
import { Refusal } from "../src/store/refusal.ts";
import { oneLine } from "../src/text/shorten.ts";

const RECORDS_SHOWN = 5;

export const memoryCommands: Command[] = [
  {
    name: "recall",
    aliases: ["回忆"],
    run(turn, args) {
      const { board, chat, voice } = turn;
      const found = args === "" ? rulesOf(board, chat.id) : recall(board, chat.id, turn.spelled(args), RECORDS_SHOWN);
      if (found.length > 0) turn.tell(found.map((memory) => memoryText(memory, voice.locale)).join("\n\n"));
      else turn.answer(args === "" ? "memory.no_rules" : "memory.nothing");
    },
  },
  {
    name: "remember",
    aliases: ["记住"],
    run(turn, args) {
      if (args === "") throw new Refusal("empty_rule");
      turn.answer("memory.remembered", {
        ref: ruleRef(remember(turn.board, turn.actor, turn.chat.id, turn.spelled(args)).id),
      });
    },
  },
  { name: "forget", aliases: ["忘记"], isDrastic: true, run: forgetOne },
];

/** By a rule's id or its exact words, or by the id of the task that a record is of. */
function forgetOne(turn: Turn, args: string): void {
  const { board, chat, actor } = turn;
  const { ref } = takeRef(args);
  const id = /^r-?(\d+)$/i.exec(args.normalize("NFKC"))?.[1];
  const named =
    ref?.kind === "task"
      ? findMemory(board, chat.id, { taskId: ref.id })
      : id && findMemory(board, chat.id, { id: Number(id) });
  const memory = named || rulesOf(board, chat.id).find(({ text }) => text === turn.spelled(args));
  if (!memory) throw new Refusal("nothing_to_forget");
  if (memory.taskId !== null) checkMayManage(board, actor, getTask(board, memory.taskId).requestId);
  else checkMayManageOwn(board, actor, chat.id, memory.author, ruleRef(memory.id));
  forget(board, memory.id);
  turn.answer("memory.forgotten", { text: oneLine(memory.text || memory.title, 60) });
}
