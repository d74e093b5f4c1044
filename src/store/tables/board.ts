/** Chats, their work, its review and its cost. Part of the first migration. */
export const BOARD_TABLES = `
CREATE TABLE settings (key TEXT PRIMARY KEY, value_json TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE chats (
  id TEXT PRIMARY KEY,
  app_id TEXT NOT NULL, -- only this Feishu app may work for the chat or write to it
  is_direct INTEGER NOT NULL DEFAULT 0,
  language TEXT,
  stages_json TEXT NOT NULL DEFAULT '[]', -- who reviews: lists of people, in the order that they sign
  is_review_off INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID; -- groups too

CREATE TABLE admins (id TEXT PRIMARY KEY, app_id TEXT NOT NULL, created_at INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE requests (
  id INTEGER PRIMARY KEY,
  chat_id TEXT REFERENCES chats,
  requester TEXT,
  reviewers_json TEXT NOT NULL DEFAULT '[]',
  message_id TEXT,
  thread_id TEXT,
  schedule_id INTEGER REFERENCES schedules,
  created_at INTEGER NOT NULL
);
CREATE INDEX requests_by_schedule ON requests (schedule_id) WHERE schedule_id IS NOT NULL;
CREATE INDEX requests_by_message ON requests (message_id) WHERE message_id IS NOT NULL;
CREATE INDEX requests_by_thread ON requests (thread_id) WHERE thread_id IS NOT NULL;

CREATE TABLE plans (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  request_id INTEGER NOT NULL UNIQUE REFERENCES requests,
  title TEXT NOT NULL,
  goal TEXT NOT NULL,
  flow TEXT,
  status TEXT NOT NULL CHECK (status IN ('draft', 'active', 'paused', 'done', 'cancelled')),
  revision INTEGER NOT NULL DEFAULT 1, -- of the draft
  pace_json TEXT, -- set for a plan that moves by turns alone
  next_turn_at INTEGER,
  revised_at INTEGER,
  blocker_json TEXT
);
CREATE INDEX plans_by_status ON plans (status);
CREATE INDEX plans_by_turn ON plans (next_turn_at) WHERE status = 'active';

-- How far each plan's folder has been written.
CREATE TABLE plan_folders (id INTEGER PRIMARY KEY REFERENCES plans, name TEXT NOT NULL UNIQUE, state_json TEXT NOT NULL);

CREATE TABLE schedules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  chat_id TEXT NOT NULL REFERENCES chats,
  owner TEXT NOT NULL,
  recurrence_json TEXT NOT NULL,
  phrase TEXT NOT NULL,
  message_json TEXT NOT NULL, -- the command, as its owner typed it
  is_review_off INTEGER NOT NULL DEFAULT 0,
  next_at INTEGER, -- NULL while paused
  removed_at INTEGER
);
CREATE INDEX schedules_due ON schedules (next_at) WHERE next_at IS NOT NULL;

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- below zero for the planner's own tasks
  request_id INTEGER NOT NULL REFERENCES requests,
  chat_id TEXT REFERENCES chats,
  title TEXT NOT NULL,
  body TEXT NOT NULL DEFAULT '',
  acceptance TEXT NOT NULL DEFAULT '',
  assignee TEXT,
  priority INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN
    ('triage', 'todo', 'scheduled', 'ready', 'running', 'review', 'blocked', 'done', 'cancelled', 'archived')),
  phase TEXT NOT NULL DEFAULT 'author' CHECK (phase IN ('author', 'agent_review', 'human_review')),
  block_json TEXT,
  due_at INTEGER,
  is_final INTEGER,
  is_checkpoint INTEGER NOT NULL DEFAULT 0,
  is_halted INTEGER NOT NULL DEFAULT 0, -- its plan is paused or has a blocker
  is_released INTEGER NOT NULL DEFAULT 0, -- a turn of its paced plan has let it start
  version_id INTEGER,
  run_id INTEGER,
  failures INTEGER NOT NULL DEFAULT 0,
  rejections INTEGER NOT NULL DEFAULT 0,
  options_json TEXT NOT NULL DEFAULT '{}',
  idempotency_key TEXT,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  started_at INTEGER,
  completed_at INTEGER,
  -- Set while the task waits for a slot: its chat and the role that it needs.
  lane TEXT GENERATED ALWAYS AS (CASE
    WHEN is_halted THEN NULL
    WHEN status = 'ready' THEN coalesce(chat_id, '') || ' ' || assignee
    WHEN status = 'review' AND phase = 'agent_review' AND run_id IS NULL THEN coalesce(chat_id, '') || ' reviewer'
  END) STORED
);
CREATE INDEX tasks_in_line ON tasks (lane, priority DESC, id) WHERE lane IS NOT NULL;
CREATE INDEX tasks_by_request ON tasks (request_id);
CREATE INDEX tasks_by_chat ON tasks (chat_id, status, id);
CREATE INDEX tasks_by_status ON tasks (status);
CREATE INDEX tasks_newest ON tasks (chat_id);
CREATE INDEX tasks_by_assignee ON tasks (chat_id, assignee);
CREATE INDEX tasks_due ON tasks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX tasks_by_key ON tasks (idempotency_key) WHERE idempotency_key IS NOT NULL;

-- How many tasks there are, so that counting reads none of them. '' stands for no chat and no assignee.
CREATE TABLE tallies (
  chat_id TEXT NOT NULL,
  assignee TEXT NOT NULL,
  status TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (chat_id, assignee, status)
) WITHOUT ROWID;
CREATE TRIGGER tally_new AFTER INSERT ON tasks WHEN new.id > 0 BEGIN
  INSERT INTO tallies VALUES (coalesce(new.chat_id, ''), coalesce(new.assignee, ''), new.status, 1)
  ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER tally_moved AFTER UPDATE OF status, assignee ON tasks WHEN new.id > 0 BEGIN
  INSERT INTO tallies VALUES
    (coalesce(old.chat_id, ''), coalesce(old.assignee, ''), old.status, -1),
    (coalesce(new.chat_id, ''), coalesce(new.assignee, ''), new.status, 1)
  ON CONFLICT DO UPDATE SET count = count + excluded.count;
END;

-- Ids that tasks had on the board they were imported from.
CREATE TABLE aliases (alias TEXT PRIMARY KEY, task_id INTEGER NOT NULL UNIQUE REFERENCES tasks) WITHOUT ROWID;

CREATE TABLE links (
  parent_id INTEGER NOT NULL REFERENCES tasks,
  child_id INTEGER NOT NULL REFERENCES tasks,
  PRIMARY KEY (parent_id, child_id)
) WITHOUT ROWID;
CREATE INDEX links_by_child ON links (child_id, parent_id);

CREATE TABLE attachments (
  id INTEGER PRIMARY KEY,
  request_id INTEGER NOT NULL REFERENCES requests,
  task_id INTEGER REFERENCES tasks, -- NULL: for every task of the request
  name TEXT NOT NULL,
  hash TEXT NOT NULL,
  size INTEGER NOT NULL,
  content_type TEXT,
  added_by TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX attachments_by_request ON attachments (request_id);

CREATE TABLE comments (
  id INTEGER PRIMARY KEY,
  task_id INTEGER NOT NULL REFERENCES tasks,
  kind TEXT NOT NULL,
  author TEXT NOT NULL,
  author_kind TEXT NOT NULL,
  body TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX comments_by_task ON comments (task_id);

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id INTEGER NOT NULL REFERENCES tasks,
  role TEXT,
  is_review INTEGER NOT NULL,
  owner TEXT NOT NULL,
  pid INTEGER,
  lease_ms INTEGER NOT NULL,
  lease_until INTEGER NOT NULL,
  inputs_json TEXT NOT NULL,
  staged_json TEXT,
  outcome TEXT,
  summary TEXT,
  error TEXT,
  metadata_json TEXT,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
);
CREATE INDEX runs_by_task ON runs (task_id);
CREATE UNIQUE INDEX runs_live ON runs (task_id) WHERE ended_at IS NULL;

-- What was said in each step of a run's model loop.
CREATE TABLE steps (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  messages_json TEXT NOT NULL,
  state_json TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX steps_by_run ON steps (run_id);

CREATE TABLE versions (
  id INTEGER PRIMARY KEY,
  task_id INTEGER NOT NULL REFERENCES tasks,
  run_id INTEGER REFERENCES runs,
  author TEXT NOT NULL,
  is_verbatim INTEGER NOT NULL DEFAULT 0, -- a person's own version, which the reviewer agent may not edit
  files_json TEXT NOT NULL,
  artifacts_json TEXT,
  summary TEXT NOT NULL,
  message TEXT,
  metadata_json TEXT,
  created_at INTEGER NOT NULL
);
CREATE INDEX versions_by_task ON versions (task_id);

CREATE TABLE rounds (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  request_id INTEGER NOT NULL REFERENCES requests,
  chat_id TEXT REFERENCES chats,
  task_id INTEGER REFERENCES tasks, -- set for a checkpoint's own round, which delivers nothing
  number INTEGER NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('open', 'approved', 'rejected', 'reopened', 'superseded')),
  text TEXT NOT NULL,
  files_json TEXT NOT NULL,
  opened_at INTEGER NOT NULL,
  closed_at INTEGER
);
CREATE INDEX rounds_by_request ON rounds (request_id);
CREATE INDEX rounds_by_closing ON rounds (chat_id, closed_at);

CREATE TABLE round_items (
  round_id INTEGER NOT NULL REFERENCES rounds,
  task_id INTEGER NOT NULL REFERENCES tasks,
  version_id INTEGER NOT NULL REFERENCES versions,
  PRIMARY KEY (round_id, task_id)
) WITHOUT ROWID;
CREATE INDEX round_items_by_task ON round_items (task_id);

-- The reviewer agent's verdicts name a version, people's a round.
CREATE TABLE verdicts (
  id INTEGER PRIMARY KEY,
  version_id INTEGER REFERENCES versions,
  round_id INTEGER REFERENCES rounds,
  decision TEXT NOT NULL CHECK (decision IN ('approve', 'reject')),
  author TEXT NOT NULL,
  author_kind TEXT NOT NULL,
  is_overrule INTEGER NOT NULL DEFAULT 0,
  is_tweak INTEGER NOT NULL DEFAULT 0, -- a rejection that asks for small changes only
  seat TEXT, -- the reviewer in whose turn an approval was given
  reason TEXT NOT NULL DEFAULT '',
  created_at INTEGER NOT NULL,
  CHECK ((version_id IS NULL) <> (round_id IS NULL))
);
CREATE INDEX verdicts_by_version ON verdicts (version_id) WHERE version_id IS NOT NULL;
CREATE INDEX verdicts_by_round ON verdicts (round_id) WHERE round_id IS NOT NULL;

-- A reviewer's turn on one request, handed to someone else.
CREATE TABLE delegations (
  request_id INTEGER NOT NULL REFERENCES requests,
  seat TEXT NOT NULL,
  holder TEXT NOT NULL,
  PRIMARY KEY (request_id, seat)
) WITHOUT ROWID;

-- Whose turn it is in each open round, so that listing a person's reviews reads no others. '' is anyone in the chat.
CREATE TABLE awaited (
  person TEXT NOT NULL,
  chat_id TEXT NOT NULL,
  round_id INTEGER NOT NULL REFERENCES rounds,
  PRIMARY KEY (person, chat_id, round_id)
) WITHOUT ROWID;
CREATE INDEX awaited_by_round ON awaited (round_id);

CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY REFERENCES rounds, -- a round has at most one, and shares its id with it
  state TEXT NOT NULL CHECK (state IN ('pending', 'partial', 'sent', 'failed', 'void')),
  error TEXT,
  created_at INTEGER NOT NULL
);

CREATE TABLE archives (
  id INTEGER PRIMARY KEY REFERENCES versions,
  paths_json TEXT, -- under workspace/files/; NULL until the copies are made
  created_at INTEGER NOT NULL
);
CREATE INDEX archives_to_make ON archives (id) WHERE paths_json IS NULL;

CREATE TABLE usage (
  run_id INTEGER NOT NULL REFERENCES runs,
  day TEXT NOT NULL, -- in the configured zone
  chat_id TEXT,
  role TEXT,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cached_tokens INTEGER NOT NULL,
  cost REAL,
  PRIMARY KEY (run_id, day)
) WITHOUT ROWID;
CREATE INDEX usage_by_day ON usage (day, chat_id);

-- Running totals, so that checking a cap never sums anything.
CREATE TABLE budgets (
  scope TEXT PRIMARY KEY,
  tokens INTEGER NOT NULL DEFAULT 0,
  cost REAL,
  raised INTEGER NOT NULL DEFAULT 0,
  ends_at INTEGER
) WITHOUT ROWID;

CREATE TABLE notes (
  id INTEGER PRIMARY KEY,
  chat_id TEXT,
  from_task INTEGER NOT NULL REFERENCES tasks,
  from_role TEXT NOT NULL,
  to_task INTEGER REFERENCES tasks,
  to_role TEXT,
  body TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
CREATE INDEX notes_by_recipient ON notes (to_task, to_role);
CREATE INDEX notes_by_sender ON notes (from_task);

CREATE TABLE sources (
  task_id INTEGER NOT NULL REFERENCES tasks,
  key TEXT NOT NULL,
  url TEXT NOT NULL,
  state TEXT NOT NULL,
  PRIMARY KEY (task_id, key)
) WITHOUT ROWID;

CREATE TABLE renders (
  hash TEXT NOT NULL,
  source_hash TEXT NOT NULL,
  source_name TEXT NOT NULL,
  tool TEXT NOT NULL,
  PRIMARY KEY (hash, source_hash, source_name)
) WITHOUT ROWID;

CREATE TABLE pictures (app_id TEXT NOT NULL, hash TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (app_id, hash)) WITHOUT ROWID;

CREATE TABLE holds (role TEXT PRIMARY KEY, reason_json TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  request_id INTEGER,
  task_id INTEGER,
  run_id INTEGER,
  actor TEXT NOT NULL,
  actor_kind TEXT NOT NULL,
  payload_json TEXT,
  created_at INTEGER NOT NULL
);
CREATE INDEX events_by_request ON events (request_id) WHERE request_id IS NOT NULL;
CREATE INDEX events_by_task ON events (task_id) WHERE task_id IS NOT NULL;
`;
