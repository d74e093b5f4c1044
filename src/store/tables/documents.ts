/** Feishu documents made for review. Part of the first migration. */
export const DOCUMENT_TABLES = `
CREATE TABLE reading_copies (
  id INTEGER PRIMARY KEY REFERENCES rounds, -- a round has at most one, and shares its id with it
  -- 'asked' is committed before the import is asked for, since Feishu cannot tell a repeat from a new one.
  state TEXT NOT NULL CHECK (state IN ('new', 'asked', 'importing', 'ready', 'failed')),
  file_token TEXT,
  ticket TEXT,
  token TEXT,
  url TEXT,
  created_at INTEGER NOT NULL
);

CREATE TABLE copy_readers (
  round_id INTEGER NOT NULL REFERENCES reading_copies,
  reader TEXT NOT NULL, -- a group's chat id or a person's open id
  PRIMARY KEY (round_id, reader)
) WITHOUT ROWID;

-- The tasks for which a copy's comments have been fetched, or given up.
CREATE TABLE copy_fetches (
  round_id INTEGER NOT NULL REFERENCES reading_copies,
  task_id INTEGER NOT NULL REFERENCES tasks,
  PRIMARY KEY (round_id, task_id)
) WITHOUT ROWID;
`;
