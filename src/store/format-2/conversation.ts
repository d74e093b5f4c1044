/** The planner's conversation, the commands that it runs or offers, and the files that people send. */
export const CONVERSATION = `
ALTER TABLE tasks ADD COLUMN kind TEXT NOT NULL DEFAULT 'work'; -- or 'planner'
UPDATE tasks SET kind = 'planner' WHERE id < 0;

-- What was said to the bot and by it, in one chat or thread.
CREATE TABLE conversation (
  id INTEGER PRIMARY KEY,
  chat_id TEXT,
  thread_id TEXT,
  task_id INTEGER REFERENCES tasks, -- the planner's task; NULL where code answered
  kind TEXT NOT NULL CHECK (kind IN ('said', 'answer', 'question', 'failure', 'proposal')),
  person TEXT NOT NULL, -- who said it, or who was answered
  text TEXT NOT NULL,
  is_aside INTEGER NOT NULL DEFAULT 0, -- no part of its request's own words
  context_json TEXT,
  created_at INTEGER NOT NULL
);
CREATE INDEX conversation_by_place ON conversation (chat_id, thread_id);
CREATE INDEX conversation_by_task ON conversation (task_id) WHERE task_id IS NOT NULL;

-- In format 1 each planner task repeated its request's earlier words, so only the last one's count.
INSERT INTO conversation (chat_id, thread_id, task_id, kind, person, text, is_aside, created_at)
SELECT chat_id, thread_id, id, kind, created_by, text, is_aside, time FROM (
  WITH planner AS (
    SELECT tasks.*, thread_id,
      EXISTS (SELECT 1 FROM tasks AS later INDEXED BY tasks_by_request
              WHERE later.request_id = tasks.request_id AND later.id > tasks.id AND later.id < 0) AS is_aside
    FROM tasks JOIN requests ON requests.id = request_id WHERE tasks.id < 0)
  SELECT chat_id, thread_id, id, 0 AS place, 'said' AS kind, created_by, iif(body = '', title, body) AS text, is_aside,
    created_at AS time FROM planner
  UNION ALL
  SELECT chat_id, thread_id, id, 1,
    CASE WHEN options_json -> 'reply' IS NULL THEN 'proposal'
         WHEN options_json ->> '$.reply.isFailure' THEN 'failure'
         WHEN options_json ->> '$.reply.isQuestion' THEN 'question' ELSE 'answer' END,
    created_by, coalesce(options_json ->> '$.reply.text', ''), 0, updated_at
  FROM planner WHERE status = 'done' OR options_json -> 'reply' IS NOT NULL
) ORDER BY id, place;
UPDATE tasks SET body = '', options_json = json_remove(options_json, '$.reply', '$.isPlanning') WHERE id < 0;

CREATE TABLE acts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id INTEGER NOT NULL REFERENCES tasks,
  command TEXT NOT NULL,
  message_json TEXT NOT NULL, -- what goes into the inbox
  origin TEXT NOT NULL CHECK (origin IN ('planner', 'quote', 'guess')),
  state TEXT NOT NULL CHECK (state IN ('pending', 'offered', 'done', 'refused')),
  result TEXT NOT NULL DEFAULT '',
  created_at INTEGER NOT NULL,
  UNIQUE (task_id, origin, command)
);

-- Names only: the bytes stay with Feishu until an agent takes the file.
CREATE TABLE chat_files (
  id INTEGER PRIMARY KEY,
  chat_id TEXT NOT NULL,
  message_id TEXT NOT NULL,
  key TEXT NOT NULL,
  name TEXT NOT NULL,
  sender TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  UNIQUE (message_id, key)
);
CREATE INDEX chat_files_by_chat ON chat_files (chat_id, created_at);

ALTER TABLE attachments ADD COLUMN source TEXT; -- NULL for a person's file

-- No group of format 1 was told that the crew reads its talk.
ALTER TABLE chats ADD COLUMN history TEXT NOT NULL DEFAULT 'on'; -- or 'off', or 'unasked'
UPDATE chats SET history = 'unasked' WHERE NOT is_direct;
`;
