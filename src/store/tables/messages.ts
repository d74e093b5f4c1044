/** What came from Feishu, and what is to go there. Part of the first migration. */
export const MESSAGE_TABLES = `
CREATE TABLE inbox (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  twin_key TEXT,
  app_id TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('pending', 'waiting', 'done', 'failed')),
  event_json TEXT NOT NULL,
  need_json TEXT,
  facts_json TEXT NOT NULL DEFAULT '{}',
  error TEXT,
  received_at INTEGER NOT NULL
);
CREATE UNIQUE INDEX inbox_twins ON inbox (twin_key) WHERE twin_key IS NOT NULL;
CREATE INDEX inbox_open ON inbox (app_id, state, id) WHERE state IN ('pending', 'waiting');

-- One row a chat message. 'stale' means sent, and changed since.
CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  chat_id TEXT NOT NULL REFERENCES chats, -- a person's open id, until Feishu has named their direct chat
  uuid TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('pending', 'sent', 'stale', 'failed', 'void')),
  purpose TEXT NOT NULL,
  view TEXT UNIQUE,
  content_json TEXT NOT NULL,
  revision INTEGER NOT NULL DEFAULT 1,
  reply_to TEXT,
  addressee TEXT,
  memo_json TEXT,
  request_id INTEGER REFERENCES requests,
  task_id INTEGER REFERENCES tasks,
  round_id INTEGER REFERENCES rounds,
  upload_key TEXT,
  form TEXT NOT NULL DEFAULT 'rich', -- how far a card that Feishu refused has been simplified
  is_dropped INTEGER NOT NULL DEFAULT 0, -- it failed, and the operator has given up on it
  remind_at INTEGER,
  reminders INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  tried_revision INTEGER,
  unconfirmed_since INTEGER, -- from this time on Feishu may have shown it without our knowing
  due_at INTEGER NOT NULL,
  error TEXT,
  message_id TEXT,
  thread_id TEXT,
  shown_at INTEGER, -- by Feishu's clock, like the times on people's messages
  created_at INTEGER NOT NULL
);
CREATE INDEX outbox_unsent ON outbox (chat_id, id) WHERE state = 'pending';
CREATE INDEX outbox_stale ON outbox (chat_id, due_at) WHERE state = 'stale';
CREATE INDEX outbox_failed ON outbox (id) WHERE state = 'failed' AND NOT is_dropped;
CREATE INDEX outbox_reviews ON outbox (chat_id, id) WHERE purpose = 'review';
CREATE INDEX outbox_to_remind ON outbox (remind_at) WHERE remind_at IS NOT NULL;
CREATE INDEX outbox_by_message ON outbox (message_id) WHERE message_id IS NOT NULL;
CREATE INDEX outbox_by_request ON outbox (request_id) WHERE request_id IS NOT NULL;
CREATE INDEX outbox_by_round ON outbox (round_id) WHERE round_id IS NOT NULL;
CREATE INDEX outbox_by_addressee ON outbox (chat_id, addressee) WHERE addressee IS NOT NULL;
`;
