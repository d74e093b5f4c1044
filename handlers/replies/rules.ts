import type { Command, ScheduleInSight } from "../../src/chat/language/command.ts";
import type { Parsed, Ref } from "../../src/chat/language/parse.ts";
import { commandMeant, parseCommand, takeRef } from "../../src/chat/language/parse.ts";
import type { Reading } from "../../src/chat/language/verdict-words.ts";
import { readVerdict } from "../../src/chat/language/verdict-words.ts";
import { isAcknowledgement, isGoAhead, isNeverMind, isQuestionTag, isYes } from "../../src/chat/language/vocabulary.ts";
import type { Asked } from "../../src/chat/situation/open-prompts.ts";
import { WHO_IS } from "../todos/reading.ts";
import type { Situation } from "./situation.ts";

// What a message means. Code decides only what is certain, and the planner reads the rest. Every rule is pure.

export type Intent =
  | { kind: "silence" }
  | { kind: "command"; command: Command; args: string }
  | { kind: "unknown_command"; word: string }
  | { kind: "verdict"; reading: Reading }
  /** A verdict with no @ and no card of ours, which decides nothing. */
  | { kind: "stray_verdict"; reading: Reading }
  /** The id that "which one?" asked for. */
  | { kind: "choice"; asked: Asked; ref: Ref }
  /** Kept on the review in sight, whose reviewer is asked for a verdict. */
  | { kind: "remark" }
  | { kind: "ask_to_start"; asked: Asked }
  | { kind: "never_mind"; asked?: Asked }
  /** A mention or a file, with no words. */
  | { kind: "hint" }
  | { kind: "words" };

type Rule = (situation: Situation, commands: Command[]) => Intent | false | undefined;

const SILENCE: Intent = { kind: "silence" };
/** The commands that are themselves answers to a prompt. */
const ANSWERS = ["answer", "submit"];

/** The first that fits wins. Those before `notForUs` also hear the plainest words said near our work without an @. */
const RULES: Rule[] = [
  toColleague,
  goOn,
  command,
  todoDone,
  todoOwner,
  choice,
  start,
  verdict,
  fileAlone,
  notForUs,
  acknowledgement,
  neverMind,
];

export function intentOf(situation: Situation, commands: Command[]): Intent {
  for (const rule of RULES) {
    const intent = rule(situation, commands);
    if (intent) return intent;
  }
  return {
    kind: situation.text === "" && !situation.isThinking && situation.about !== "conversation" ? "hint" : "words",
  };
}

/** With no @ and no quote, only a thread can have asked something of the speaker. */
function isForUs({ isAddressed, quotes, asked }: Situation): boolean {
  return isAddressed || quotes === "us" || asked.length > 0;
}

/** The latest thing besides a review that the words may be answering. */
function questionOf({ asked }: Situation): Asked | undefined {
  return asked.find(({ kind }) => kind !== "review");
}

function run(commands: Command[], name: string, args: string): Intent {
  return { kind: "command", command: commands.find((one) => one.name === name) as Command, args };
}

/** `@周梅 你看看`, even under one of our cards. */
function toColleague({ isAddressed, text }: Situation): Intent | false {
  return !isAddressed && /^@_user_\d+\s+\S/.test(text) && SILENCE;
}

/** 继续 answers a blocker, and a question too unless it has a pause to lift. */
function goOn({ text, asked: [asked, another] }: Situation, commands: Command[]): Intent | false {
  const parsed = parseCommand(text, commands);
  const isGoOn = parsed.kind === "command" && parsed.command.name === "resume" && !parsed.hasSlash && !parsed.args;
  const isAnswer = asked?.kind === "blocker" || (asked?.kind === "question" && !asked.isPaused && !another);
  return isGoOn && isAnswer && run(commands, "answer", `${asked.ref} ${text}`);
}

function command(situation: Situation, commands: Command[]): Intent | false {
  const { text, isAddressed, quotes } = situation;
  // Between people, a leading 、 carries on a list.
  if (text.startsWith("、") && !isAddressed && quotes !== "us") return false;
  const parsed = commandIn(text, commands, situation.schedule);
  if (parsed.kind === "prose") return false;
  if (parsed.kind === "unknown") {
    // With no @ it is another bot's command, unless it is a slip made in answer to us.
    const isOurs = isAddressed || (quotes === "us" && commandMeant(parsed.word, commands));
    return isOurs ? { kind: "unknown_command", word: parsed.word } : SILENCE;
  }
  const counts = parsed.hasSlash || countsWithoutSlash(situation, parsed);
  return counts && { kind: "command", command: parsed.command, args: parsed.args };
}

/** A command by its name, or by a sentence that stands for it. */
export function commandIn(text: string, commands: Command[], schedule?: ScheduleInSight): Parsed<Command> {
  for (const one of commands) {
    const args = one.phrase?.(text, schedule);
    if (args !== undefined)
      return { kind: "command", command: one, args, hasSlash: /^[/／]/.test(text), isPhrase: true };
  }
  return parseCommand(text, commands);
}

/** Under one of our cards, `设计 太素了` is a remark on the work and not a new request. */
function countsWithoutSlash(situation: Situation, parsed: Parsed<Command> & { kind: "command" }): boolean {
  const { isAddressed, quotes, about, reviews } = situation;
  const { ref, rest } = takeRef(parsed.args);
  const question = questionOf(situation);
  const isNearOurWork = isAddressed || quotes === "us" || about !== undefined;
  if (parsed.command.withoutSlash === "unprompted" && question) return false;
  const style = parsed.command.withoutSlash === "unprompted" ? undefined : parsed.command.withoutSlash;
  if (style === "reply") {
    // A question may well be answered with 改 or 补充. With a review waiting too, an unquoted 改 is for the review.
    const isAnswer =
      ["question", "blocker", "planner_question"].includes(question?.kind ?? "") &&
      (quotes === "us" || reviews.length === 0);
    if (isQuestionTag(rest) || (!ref && isAnswer && !ANSWERS.includes(parsed.command.name))) return false;
    return isNearOurWork || (ref?.kind === "task" && quotes === "other" && situation.namesOurTask);
  }
  if (parsed.isPhrase) return isAddressed || quotes === "us";
  if (style === "never" || (style !== undefined && rest !== "")) return false;
  if (ref || style === undefined) return quotes === "us" ? parsed.args === "" || ref !== undefined : isAddressed;
  if (style === "plan") return isNearOurWork && (quotes !== "us" || about === undefined || about === "plan");
  // To "what should change?", 取消 means "never mind".
  return quotes === "us" && about !== "conversation" && question?.kind !== "reason";
}

/** With no id, 做完了 may be the answer to something else that was asked. */
function todoDone(situation: Situation, commands: Command[]): Intent | false {
  const { closesTodos, carries } = situation;
  const mayBeAnswer = closesTodos === "" && (questionOf(situation) !== undefined || situation.followsQuestion);
  return closesTodos !== undefined && !mayBeAnswer && !carries && run(commands, "done", closesTodos);
}

function todoOwner({ text, asked: [asked] }: Situation, commands: Command[]): Intent | false {
  const [, name] = WHO_IS.exec(text) ?? [];
  return asked?.kind === "todo_owner" && name === "" && run(commands, "todo", text);
}

function choice({ text, asked: [asked] }: Situation): Intent | false {
  const { ref, rest } = takeRef(text);
  const isOnlyAnId = ref !== undefined && /^[\p{P}\s]*$/u.test(rest) && !/[?？]/.test(rest);
  return asked?.kind === "choice" && isOnlyAnId && { kind: "choice", asked, ref };
}

/** 好的 to a draft may mean "start" or only "I see", so it gets a question, and a yes to that starts it. */
function start({ text, reviews, asked: [asked] }: Situation, commands: Command[]): Intent | false {
  if (asked?.kind !== "draft" && asked?.kind !== "start") return false;
  const reading = readVerdict(text);
  const approves = reading?.decision === "approve" && !reading.ref && (asked.isQuoted || reviews.length === 0);
  const isAssent = approves || (isYes(text) && !reading);
  if (isGoAhead(text) || (isAssent && asked.kind === "start")) return run(commands, "start", asked.ref);
  return isAssent && { kind: "ask_to_start", asked };
}

function verdict(situation: Situation, commands: Command[]): Intent | false {
  const { text, isAddressed, quotes, about, quotesVersion, reviews } = situation;
  const reading = readVerdict(text);
  if (!reading) return false;
  const question = questionOf(situation);
  const isToUs = isAddressed || quotes === "us";
  if (question?.kind === "rejections" && question.isQuoted && isToUs && reading.decision === "approve" && !reading.ref)
    return run(commands, "accept", question.ref);
  const isCasual = reading.decision !== "reject" && reading.isCasual === true;
  const isFormal = reading.decision !== "unsure" && !isCasual;
  const isAboutVerdict = question?.kind === "reason" || question?.kind === "choice";
  const mayBeAnswer =
    question && !isAboutVerdict && !reading.ref && (quotes === "us" || isCasual || reviews.length === 0);
  if (mayBeAnswer) return false;
  if (isFormal) {
    const step = question?.kind === "reason" && question.row.taskId;
    const meant: Reading = step && !reading.ref ? { ...reading, ref: { kind: "task", id: step } } : reading;
    return { kind: isToUs || about ? "verdict" : "stray_verdict", reading: meant };
  }
  // People talk to each other too, so with no @ and no quote only the plainest words decide anything.
  if (!isToUs) return about !== undefined && reviews.length === 1 && reviews[0]?.isMine === true && { kind: "remark" };
  const isUnderReview = quotesVersion || (about !== undefined && reviews.length > 0);
  // 可以，再帮我写一篇 begins like a verdict and is none, and so is a 可以 to the bot's last question.
  const isInSight = reviews.length > 0 && !(isCasual && (reading.decision === "unsure" || situation.followsQuestion));
  return (isUnderReview || isInSight || reading.ref !== undefined) && { kind: "verdict", reading };
}

/** A file with no words is for whatever it was sent under. */
function fileAlone(situation: Situation, commands: Command[]): Intent | false {
  const { text, carries, about, quotesVersion, reviews, asked } = situation;
  if (text !== "" || !carries) return false;
  const question = asked.find(({ isQuoted, kind }) => isQuoted && (kind === "question" || kind === "assignment"));
  if (question) return run(commands, question.kind === "question" ? "answer" : "submit", question.ref);
  if (about === undefined || about === "conversation") return false;
  // In a thread a file can be neither quoted nor addressed to us.
  if (!isForUs(situation)) return carries === "file" && reviews.length === 1 && { kind: "remark" };
  return quotesVersion || reviews.length === 1 ? { kind: "remark" } : run(commands, "comment", "");
}

function notForUs(situation: Situation): Intent | false {
  return !isForUs(situation) && SILENCE;
}

/** 好的 on an open review may mean "approved" or "I'll look", so there it gets a question. */
function acknowledgement(situation: Situation): Intent | false {
  const { text, carries, asked, about, reviews, followsQuestion } = situation;
  if (!isAcknowledgement(text) || carries) return false;
  const question = questionOf(situation);
  const wasAsked = followsQuestion || question?.kind === "question" || question?.kind === "planner_question";
  if (wasAsked && isYes(text) && asked[0]?.kind !== "review") return false;
  const isOnReview =
    asked[0]?.kind === "review" ||
    (!question && about !== undefined && situation.quotes !== "us" && reviews.length === 1);
  return isOnReview ? { kind: "remark" } : SILENCE;
}

function neverMind(situation: Situation): Intent | false {
  const {
    text,
    isThinking,
    asked: [asked, another],
  } = situation;
  const isCertain =
    isThinking ||
    (asked !== undefined &&
      !["review", "assignment", "todo_owner"].includes(asked.kind) &&
      !(another && !asked.isQuoted && asked.kind !== "reason"));
  return isNeverMind(text) && isCertain && { kind: "never_mind", asked };
}
