/** What a message may wait on a person for. `pendingOn` tells whether it still does, and what a reply to it answers. */
export type Awaited = "review" | "reason" | "choice" | "task" | "blocker" | "planner" | "start" | "todo_owner";

interface MessageKind {
  /** The `action` of each button. The compiler asks handlers/replies/clicks.ts for a handler of every one. */
  buttons?: readonly string[];
  awaits?: Awaited;
  /** People are reminded of it for as long as it waits. */
  reminds?: true;
  /** A reviewer outside the allowed chats may click it. */
  isOpenToGuests?: true;
}

/** Every kind of message that the bot sends, by the purpose that its outbox row stores. */
const MESSAGE_KINDS = {
  answer: { awaits: "planner" },
  // Reminders start only once the card shows a draft or the planner's question: see `awaitPerson`.
  live: { buttons: ["start", "discard", "act"], awaits: "planner", isOpenToGuests: true },
  /** The planner's answer about a draft, which keeps its own card. */
  planner_reply: { buttons: ["act"], awaits: "planner" },
  history_offer: { buttons: ["allow"] },
  review: { buttons: ["approve", "tweak", "reject"], awaits: "review", reminds: true, isOpenToGuests: true },
  review_file: { awaits: "review" },
  delivery: {},
  question: { buttons: ["answer", "retry", "accept", "cancel"], awaits: "task", reminds: true },
  assignment: { buttons: ["hand_in"], awaits: "task", reminds: true },
  assignment_file: {},
  todos: { buttons: ["done"] },
  todo_offer: { buttons: ["make", "pick"], awaits: "todo_owner" },
  budget: { buttons: ["raise"] },
  plan_blocker: { buttons: ["go_on"], awaits: "blocker", reminds: true },
  reminder: {},
  alert: {},
  reason_prompt: { awaits: "reason" },
  which_prompt: { awaits: "choice" },
  start_prompt: { awaits: "start" },
  tweak_offer: { buttons: ["tweak", "replace", "approve"], awaits: "review", isOpenToGuests: true },
  mine: { buttons: ["send_card"], isOpenToGuests: true },
} as const satisfies Record<string, MessageKind>;

export type Purpose = keyof typeof MESSAGE_KINDS;

export type ButtonOf<Of extends Purpose> = Of extends unknown
  ? (typeof MESSAGE_KINDS)[Of] extends { buttons: readonly (infer Name extends string)[] }
    ? Name
    : never
  : never;

export function kindOf(purpose: Purpose): MessageKind {
  return MESSAGE_KINDS[purpose];
}
