// Payloads are stored, and scripts read them in `--json`: add fields freely, and never rename one.

type Change<Value> = { from: Value; to: Value };
type OfPlan = { plan: string };
type OfRound = { round_id: number; version: number };
type Link = { parent: string; child: string };

/** Every kind of event, with what it carries. Tasks and plans are named as people see them, such as `T12`. */
export interface EventPayloads {
  created: { assignee: string | null; status: string; parents: string[] };
  imported: { id: string; status: string };
  edited: Partial<Record<"title" | "body" | "acceptance", Change<string>>> & {
    review?: Change<boolean>;
    /** In seconds. */
    due?: Change<number | null>;
    replaced_by?: string;
  };
  assigned: { assignee: string | null; from: string | null };
  linked: Link;
  unlinked: Link;
  attached: { filename: string; size: number };
  commented: { author: string; len: number };
  promoted: { turn: true } | null;
  /** `at` is in seconds. */
  scheduled: { reason: string | null; at: number | null };
  claimed: { lock: string; run_id: number };
  heartbeat: { note: string } | null;
  run_stopped: { outcome: string; error?: string; reason?: string };
  handed_over: { version_id: number; files: string[]; built_on?: number[] };
  review_requested: { summary: string; implementer: string | null; reviewer: string };
  review_passed: null;
  changes_requested: { reason: string };
  blocked: { reason: string; kind: "question" | "manual" | "failures" | "rejections" };
  unblocked: { accepted: true; overrule: boolean } | null;
  reopened: { because_of: string[] } | null;
  completed: { summary?: string; adopted?: true };
  cancelled: { reason: string };
  archived: null;
  round_opened: OfRound;
  round_signed: OfRound & { stage: number; overrule: boolean };
  round_closed: OfRound & { state: string; overrule?: boolean; tweak?: boolean };
  delegated: { to: string };
  restored: { version: number };
  delivery_created: OfRound;
  delivery_changed: OfRound & { state: string; error: string | null };
  reviewers_changed: { chat_id: string; stages?: string[][]; isReviewOff: boolean };
  restaged: { round_id: number };
  admin_enrolled: null;
  planned: null;
  acted: { state: string };
  definition_changed: { chat_id: string; kind: "role" | "flow"; name: string; removed: boolean };
  history_switched: { chat_id: string; is_on: boolean };
  schedule_changed: {
    schedule: string;
    phrase?: string;
    next_at?: number | null;
    removed?: boolean;
    review_off?: boolean;
  };
  plan_created: OfPlan;
  plan_revised: OfPlan;
  plan_started: OfPlan;
  plan_paused: OfPlan;
  plan_resumed: OfPlan;
  plan_paced: OfPlan & { pace: string };
  plan_blocked: OfPlan & { kind: "folder"; text: string };
  plan_unblocked: OfPlan & { answer: string };
  note_sent: { to: string | null };
  verified: { command: string; exit_code: number | null; output: string };
  budget_changed: { scope: string; raised_by?: number };
  hold_changed: { role: string; hold: string | null };
}

export type EventKind = keyof EventPayloads;

/** The payload as a last argument, which only kinds that may have none can leave out. */
export type PayloadArgument<Kind extends EventKind> = null extends EventPayloads[Kind]
  ? [payload?: EventPayloads[Kind]]
  : [payload: EventPayloads[Kind]];
