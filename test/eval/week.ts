import { readDocument } from "../../src/documents/read/index.ts";
import type { ChatMessage } from "../../src/playground/index.ts";
import type { Room } from "./room.ts";
import type { Job } from "./week-cases.ts";

export type Team = ReturnType<typeof teamIn>;
export type Outcome = Awaited<ReturnType<typeof outcomeOf>>;

/** The team agrees to whatever it is shown, and answers no question. */
const AGREEING = /^(开始|通过|全部建立)/;

const BUSY = `SELECT 1 FROM tasks WHERE run_id IS NOT NULL OR (lane IS NOT NULL AND assignee NOT LIKE '@%')
  UNION SELECT 1 FROM outbox WHERE state = 'stale' UNION SELECT 1 FROM archives WHERE paths_json IS NULL`;

function teamIn({ board, feishu, clock, say, until, isQuiet }: Room) {
  const { store } = board;
  const tapped = new Set<string>();
  const people = new Map<string, ReturnType<typeof feishu.addPerson>>();
  const isSettled = () =>
    isQuiet() &&
    !store.value(BUSY) &&
    !store.value("SELECT 1 FROM events WHERE id > ?", Number(store.setting("cursor:notices") ?? 0));

  async function carryOn(): Promise<void> {
    await until(isSettled);
    for (const { id, buttons } of feishu.messages()) {
      const label = buttons.find((one) => AGREEING.test(one));
      if (!label || tapped.has(id)) continue;
      tapped.add(id);
      await feishu.click({ from: feishu.people[0], messageId: id, label });
      return carryOn();
    }
  }

  return {
    tapped,
    attach: (name: string, bytes: Buffer) => feishu.attach({ from: feishu.people[0], name, bytes }),
    talk(name: string, text: string) {
      people.set(name, people.get(name) ?? feishu.addPerson(name));
      return say(text, { from: people.get(name) });
    },
    ask: (text: string, quote?: ChatMessage) => say(`@bot ${text}`, { quote: quote?.id }).then(carryOn),
    async waitUntilDue() {
      const next = () => store.value<number | null>("SELECT min(next_at) FROM schedules");
      const due = next();
      if (!due) return;
      clock.skew += due - clock.now();
      await until(() => next() !== due);
      await carryOn();
    },
  };
}

/** Plays one job in the room. Whatever earlier jobs left there stays, as it would in a real chat. */
export async function playJob(room: Room, { play, checks }: Job) {
  const { store } = room.board;
  const tokens = () => store.value<number>("SELECT total(input_tokens + output_tokens) FROM usage") ?? 0;
  const start = {
    messages: room.feishu.messages().length,
    request: store.value<number>("SELECT total(id) FROM (SELECT max(id) AS id FROM requests)") ?? 0,
    tokens: tokens(),
  };
  let feishuCalls = 0;
  const stopCounting = room.feishu.intercept(() => void feishuCalls++);
  const team = teamIn(room);
  await play(team).finally(stopCounting);
  const outcome = await outcomeOf(room, start, team.tapped.size);
  const missed = Object.keys(checks).filter((name) => !checks[name](outcome));
  return { ...outcome, missed, feishuCalls, tokens: tokens() - start.tokens };
}

async function outcomeOf({ board, feishu }: Room, start: { messages: number; request: number }, taps: number) {
  const said = feishu
    .messages()
    .slice(start.messages)
    .filter(({ fromBot }) => fromBot);
  // A file under review carries its version in its name.
  const files = said.flatMap(({ file }) => (file && !/\.v\d+\./.test(file.name) ? file : []));
  const read = async (file) => ({ ...file, text: await readDocument(file.name, file.bytes).catch(() => "") });
  const todos = board.store.all<{ owner: string; dueAt: number }>(
    `SELECT people.name AS owner, deadline_json ->> 'at' AS due_at FROM tasks JOIN people ON '@' || people.id = assignee
     WHERE is_todo AND request_id > ?`,
    start.request,
  );
  return {
    taps,
    todos,
    messages: said.map(({ text }) => text),
    delivered: await Promise.all(files.map(read)),
    occurrences: board.store.value("SELECT count(*) FROM requests WHERE schedule_id AND id > ?", start.request),
  };
}
