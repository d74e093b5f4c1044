/** What agents computed. With no `sql`, a row is a description of the tables. */
export const QUERIES = `
CREATE TABLE queries (
  id INTEGER PRIMARY KEY,
  task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
  run_id INTEGER NOT NULL,
  tables_json TEXT NOT NULL,
  sql TEXT,
  saved_as TEXT,
  answer TEXT NOT NULL,
  figures_json TEXT NOT NULL
);
CREATE INDEX queries_by_task ON queries (task_id);
`;
