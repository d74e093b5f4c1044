import { checkFileSize } from "../src/board/board.ts";
import { createTask } from "../src/board/create.ts";
import { takeMentions } from "../src/chat/mentions.ts";
import type { Command } from "../src/chat/router.ts";
import type { Turn } from "../src/chat/turn.ts";
import { Refusal } from "../src/store/refusal.ts";
import { originOf, readInputs } from "./inputs.ts";

/** `--reviewer @a @b`, or in words: `请 @a 审核`. */
const NAMES_REVIEWERS =
  /(?:--|—+|–)reviewers?[\s=]*(?:@_user_\d+[\s,，、]*)+|[\s,，。;；]*(?:请|由|让)\s*(?:@_user_\d+[\s,，、和]*)+来?(?:审核|审批|把关)(?:一下)?[。.]?\s*$/g;

/** Takes the people named as reviewers out of a request's text. */
export function takeReviewers(turn: Turn, args: string): { reviewers: string[]; text: string } {
  const reviewers = takeMentions((args.match(NAMES_REVIEWERS) ?? []).join(" "), turn.message.mentions).ids;
  return { reviewers, text: turn.spelled(args.replace(NAMES_REVIEWERS, "").trim()) };
}

/** A command that makes one task for a role. The live card is its answer. */
function taskFor(role: string, name: string, alias: string): Command {
  return {
    name,
    aliases: [alias],
    run(turn, args) {
      const { reviewers, text } = takeReviewers(turn, args);
      const { quotedText, files } = readInputs(turn);
      for (const file of files) checkFileSize(turn.board, file);
      const title = text || quotedText || files[0]?.name;
      if (!title) throw new Refusal("empty_request", { command: name });
      const body = text && quotedText ? turn.voice.text("task.quoted", { text: quotedText }) : "";
      createTask(turn.board, turn.actor, { title, body, assignee: role }, originOf(turn, reviewers), files);
    },
  };
}

export const workCommands: Command[] = [taskFor("writer", "write", "写")];
