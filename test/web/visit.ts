import { chatLink } from "../../src/chat/web-links.ts";
import type { World } from "../support/world.ts";

export async function adminLink(world: World) {
  return (await world.cli("web")).stdout.trim();
}

/** As a card would carry it, but to the address that the test's server has. */
export function linkOfChat(world: World, chatId = world.feishu.group.id) {
  const runtime = { board: { store: world.store }, config: { web: { public_url: world.bot().url, link_days: 7 } } };
  return chatLink(runtime as never, chatId, world.clock.now()) as string;
}

/** Opens a link as a browser would, and returns a `fetch` that carries its cookie. */
export async function enter(link: string) {
  const cookie = (await fetch(link, { redirect: "manual" })).headers.get("set-cookie")?.split(";")[0] ?? "";
  return (path: string, init: RequestInit = {}) =>
    fetch(new URL(path, link), { redirect: "manual", ...init, headers: { cookie, ...init.headers } });
}
