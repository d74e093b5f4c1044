import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Interceptor } from "../../src/playground/api/gateway.ts";
import type { ChatMessage, Fault } from "../../src/playground/index.ts";
import type { Bot } from "./bot.ts";
import type { Dice, Ledger, Request } from "./ledger.ts";

/** One address for all of the bot's lives. It delays requests, repeats them byte for byte, and loses answers. */
export async function startRelay(bot: Bot, ledger: Ledger, dice: Dice) {
  async function forward(headers: IncomingMessage["headers"], body: Buffer) {
    if (!bot.url) throw new Error("the bot is down");
    const sent = request(`${bot.url}/feishu/webhook`, { method: "POST", headers, agent: false });
    const [answer] = await once(sent.on("error", () => {}).end(body), "response");
    return { status: answer.statusCode as number, body: await buffer(answer) };
  }
  const strikes = (odds: number, what: string) => {
    const isStruck = ledger.hasBegun && dice.chance(odds);
    if (isStruck) ledger.count(what);
    return isStruck;
  };
  const server = createServer(async (incoming, response) => {
    try {
      const body = await buffer(incoming);
      if (strikes(0.2, "events delayed")) await sleep(dice.upTo(300));
      const answer = await forward(incoming.headers, body);
      if (strikes(0.1, "events repeated"))
        setTimeout(() => forward(incoming.headers, body).catch(() => {}), dice.upTo(2000)).unref();
      if (strikes(0.04, "acknowledgements lost")) response.destroy();
      else response.writeHead(answer.status).end(answer.body);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

const REFUSALS: Fault[] = [
  { drop: true },
  { drop: true },
  { hang: true },
  { code: 1500, status: 500 },
  { code: 230020 },
  { code: 99991400, status: 429, headers: { "x-ogw-ratelimit-reset": "1" } },
];

/** Faults that only one kind of call can meet. A code of 0 is a success that names no message and shows none. */
const OWN_FAULTS: Record<string, [what: string, fault: Fault]> = {
  patch: ["cards locked", { code: 230099, msg: "ErrCode: 11310; ErrMsg: card action is lock;" }],
  send: ["sends answered with no id", { code: 0, status: 200 }],
};

/** Fails every upload of one request's files until `recover` is called. */
export function stuckUpload(ledger: Ledger) {
  let isOver = false;
  const stuck = {
    request: undefined as Request | undefined,
    recover: () => (isOver = true),
    intercept: (({ name, body }) => {
      if (name !== "uploadFile" || isOver) return undefined;
      const request = ledger.requestIn(String(body.file));
      stuck.request ??= request;
      if (!request || request !== stuck.request) return undefined;
      ledger.count("uploads of one request refused");
      return { code: 2200, status: 500 };
    }) as Interceptor,
  };
  return stuck;
}

/** Fails some of the bot's calls. `onShown` hears each message or edit that Feishu took, before the bot does. */
export function unsteadyFeishu(
  ledger: Ledger,
  dice: Dice,
  onShown: (message: ChatMessage) => Promise<void>,
): Interceptor {
  return ({ name }) => {
    const afterAccepting = (message?: ChatMessage) => (message?.fromBot ? onShown(message) : undefined);
    if (ledger.isCalm || !ledger.hasBegun || !dice.chance(0.04)) return { afterAccepting };
    ledger.count("Feishu faults");
    const [what, fault] = OWN_FAULTS[name] ?? [];
    if (what && dice.chance(0.4)) {
      ledger.count(what);
      return fault;
    }
    return name !== "token" && dice.chance(0.5) ? { afterAccepting, loseAnswer: true } : dice.pick(REFUSALS);
  };
}
