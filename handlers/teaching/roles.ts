import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { PLANNER } from "../../src/board/board.ts";
import { definitionsOf, openTasksOfRole } from "../../src/board/chat-definitions.ts";
import { taskRef } from "../../src/board/ids.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { type Named, parseCommand } from "../../src/chat/language/parse.ts";
import type { ChatRole } from "../../src/config/chat-crew.ts";
import type { Flow } from "../../src/config/flows.ts";
import { readChatRole, roleFileOf } from "../../src/config/role-files.ts";
import { taskFor } from "../commands/work.ts";
import {
  type Action,
  checkGuideLength,
  checkMayTeach,
  checkName,
  keep,
  readGuide,
  schedulesUsing,
  showTaught,
  takeAction,
  takeName,
} from "./lessons.ts";

const DESCRIPTION_CHARS = 80;

/** `commands` are the bot's own, whose names no role may take. */
export function roleCommand(commands: () => Named[]): Command {
  return {
    name: "role",
    aliases: ["角色", "roles"],
    guide:
      "[NAME [TEXT]]: lists or shows roles, or gives this chat a role of its own from TEXT or a quoted guide. add NAME TEXT extends one; remove NAME *",
    inWords: (args) => (orderIn(args).action === "remove" ? "offer" : "run"),
    run(ctx, args) {
      const { action, name, rest } = orderIn(ctx.spelled(args));
      if (action === "list" || name === "") list(ctx);
      else if (action === "remove") remove(ctx, ownRole(ctx, name));
      else if (action === "show" || (!action && rest === "" && readGuide(ctx) === "")) show(ctx, ownRole(ctx, name));
      else teach(ctx, name, rest, action === "add", commands());
    },
  };
}

/** `/法务 …` gives the chat's role a task, as `/write …` gives the writer one. */
export function commandsOfRoles(ctx: MessageContext): Command[] {
  return ownRoles(ctx).map(({ id, names }) => ({
    ...taskFor(id, id.toLowerCase(), ...names.map((name) => name.toLowerCase())),
    // 法务，明天放假 is no order.
    withoutSlash: "never",
  }));
}

/** The action may come before the name or after it. There it must be a word of its own, or 删除重复条款 would remove the role. */
function orderIn(args: string): { action?: Action; name: string; rest: string } {
  const before = takeAction(args);
  const { name, rest } = takeName(before.rest);
  const word = takeName(rest);
  const after = takeAction(word.name);
  const takesText = after.action === "add" || after.action === "edit";
  const isAction = !before.action && after.action && after.rest === "" && (takesText || word.rest === "");
  return isAction ? { action: after.action, name, rest: word.rest } : { action: before.action, name, rest };
}

function ownRoles({ board, chat }: MessageContext): ChatRole[] {
  return definitionsOf(board, chat.id, "role");
}

function findOwn(ctx: MessageContext, name: string): ChatRole | undefined {
  return ownRoles(ctx).find(({ id, names }) => [id, ...names].some((one) => one.toLowerCase() === name.toLowerCase()));
}

function ownRole(ctx: MessageContext, name: string): ChatRole {
  const role = findOwn(ctx, name);
  if (!role)
    throw new Refusal(ctx.services.roles.find(name) ? "role_is_hosts" : "no_own_role", { name: oneLine(name, 30) });
  return role;
}

function list(ctx: MessageContext): void {
  const { chatText, services } = ctx;
  const hosts = services.roles.all.filter(({ id }) => id !== PLANNER).map(({ id }) => chatText.role(id));
  const lines = ownRoles(ctx).map(({ id, description }) => chatText.text("role.line", { name: id, description }));
  const own = lines.length > 0 ? [chatText.text("role.own"), ...lines] : [];
  ctx.tell([chatText.text("role.hosts", { names: hosts }), ...own, chatText.text("role.hint")].join("\n"));
}

function show(
  ctx: MessageContext,
  role: ChatRole,
  heading: string = ctx.chatText.text("role.shown", { name: role.id }),
): void {
  const { id, names, description, tools, skills, prompt } = role;
  const isInPrompt = prompt.replace(/\s+/g, " ").includes(description.replace(/…$/, ""));
  const words = [heading, ...(isInPrompt ? [] : [description]), prompt].join("\n");
  const hasSettings = tools !== undefined || names.length + skills.length > 0;
  showTaught(ctx, words, { name: `${id}.md`, text: roleFileOf(role) }, hasSettings);
}

function teach(ctx: MessageContext, name: string, typed: string, isAddition: boolean, commands: Named[]): void {
  const { chatText, services } = ctx;
  checkMayTeach(ctx);
  const old = isAddition ? ownRole(ctx, name) : findOwn(ctx, name);
  const { ignored, ...read } = readChatRole([typed, readGuide(ctx)], services.roles, chatText.locale);
  const text = read.prompt || read.description;
  if (!text) throw new Refusal("role_needs_text", { name });
  const firstLine = oneLine(text.replace(/^[#\s]+/, "").split("\n", 1)[0] ?? "", DESCRIPTION_CHARS);
  const id = old?.id ?? name;
  const role: ChatRole = {
    id,
    names: (read.names ?? old?.names ?? []).map((one) => one.normalize("NFKC")).filter((one) => one !== id),
    description: oneLine(read.description ?? (old && isAddition ? old.description : firstLine), DESCRIPTION_CHARS),
    tools: read.tools ?? old?.tools,
    skills: read.skills ?? old?.skills ?? [],
    prompt: old && isAddition ? `${old.prompt}\n\n${text}` : text,
  };
  checkGuideLength(role.prompt);
  for (const one of [id, ...role.names]) if (findOwn(ctx, one)?.id !== id) checkFree(ctx, one, commands);
  keep(ctx, "role", id, role);
  ctx.answer(old ? "role.changed" : "role.made", { name: id, description: role.description });
  if (ignored.length > 0) ctx.answer("role.ignored", { settings: ignored });
  if (old && !role.prompt.includes(old.prompt)) show(ctx, old, chatText.text("taught.before"));
}

/** A name that begins with a command is taken too: beside a role 审查员, /审查员工手册 could mean two things. */
function checkFree(ctx: MessageContext, name: string, commands: Named[]): void {
  checkName(name);
  if (ctx.services.roles.find(name) || findOwn(ctx, name)) throw new Refusal("role_name_taken", { name });
  const parsed = parseCommand(`/${name}`, commands);
  if (parsed.kind === "command") throw new Refusal("role_name_is_command", { name, command: parsed.command.name });
}

function remove(ctx: MessageContext, role: ChatRole): void {
  const { board, chat } = ctx;
  checkMayTeach(ctx);
  const callsIt = (text: string): boolean => {
    const parsed = parseCommand(text, commandsOfRoles(ctx));
    if (parsed.kind === "command") return parsed.command.name === role.id.toLowerCase();
    return findOwn(ctx, /assignee[\s=＝:：]+@?([\p{L}\p{N}_-]+)/iu.exec(text)?.[1] ?? "")?.id === role.id;
  };
  const users = [
    ...openTasksOfRole(board, chat.id, role.id).map(taskRef),
    ...definitionsOf<Flow>(board, chat.id, "flow")
      .filter(({ tasks }) => tasks.some(({ assignee }) => assignee === role.id))
      .map(({ id }) => `/flow ${id}`),
    ...schedulesUsing(ctx, callsIt),
  ];
  if (users.length > 0) throw new Refusal("still_in_use", { name: role.id, users });
  keep(ctx, "role", role.id, null);
  show(ctx, role, ctx.chatText.text("taught.removed", { name: role.id }));
}
