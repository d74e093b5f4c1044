/** What the crew remembers. Part of the first migration. */
export const MEMORY_TABLES = `
-- Each chat's records are searched apart from every other's, and those that a person rejected apart from the rest.
CREATE TABLE memory_shelves (
  id INTEGER PRIMARY KEY,
  chat_id TEXT, -- NULL: tasks outside any chat
  is_rejected INTEGER NOT NULL,
  size INTEGER NOT NULL DEFAULT 0,
  UNIQUE (chat_id, is_rejected)
);

CREATE TABLE memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- people type it, so it never passes to another memory
  chat_id TEXT,
  kind TEXT NOT NULL CHECK (kind IN ('outcome', 'rule')),
  shelf_id INTEGER REFERENCES memory_shelves,
  request_id INTEGER,
  task_id INTEGER UNIQUE,
  title TEXT NOT NULL DEFAULT '',
  topic TEXT NOT NULL DEFAULT '', -- the start of the task's body and of its plan's goal
  status TEXT CHECK (status IN ('done', 'cancelled', 'archived')),
  tried_json TEXT NOT NULL DEFAULT '[]',
  failed_json TEXT NOT NULL DEFAULT '[]',
  worked TEXT NOT NULL DEFAULT '',
  rejections_json TEXT NOT NULL DEFAULT '[]',
  receipt TEXT,
  text TEXT NOT NULL DEFAULT '', -- a rule's
  file_json TEXT, -- a rule that is a file, of which the text is a note
  author TEXT, -- a rule's
  created_at INTEGER NOT NULL
);
CREATE INDEX memories_by_shelf ON memories (shelf_id) WHERE shelf_id IS NOT NULL;
CREATE INDEX memories_by_request ON memories (request_id) WHERE request_id IS NOT NULL;
CREATE INDEX memory_rules ON memories (chat_id) WHERE kind = 'rule';

-- Tasks whose record was forgotten, so that closing one again does not bring it back.
CREATE TABLE forgotten_tasks (task_id INTEGER PRIMARY KEY);

-- The rowid is the memory's id. The text arrives cut into terms, and the ascii tokenizer leaves them as they are.
CREATE VIRTUAL TABLE memory_index USING fts5 (terms, tokenize = 'ascii', columnsize = 0);
-- Otherwise a deleted record's words stay in the index until some later merge.
INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1);
`;
