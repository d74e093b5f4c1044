/** People's to-dos, the dates by which tasks are due, and the cards that show them. */
export const TODOS = `
ALTER TABLE tasks ADD COLUMN is_todo INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN deadline_json TEXT;
ALTER TABLE tasks ADD COLUMN chase_json TEXT; -- NULL once nothing more is to be said of the deadline
CREATE INDEX tasks_to_chase ON tasks (chase_json ->> 'at')
  WHERE chase_json IS NOT NULL AND status NOT IN ('done', 'cancelled', 'archived');
CREATE INDEX todos_by_deadline ON tasks (chat_id, coalesce(deadline_json ->> 'at', 9e15))
  WHERE is_todo AND status = 'ready';
CREATE INDEX tasks_of_people ON tasks (assignee, status, chat_id) WHERE assignee GLOB '@*';

CREATE TABLE todo_cards (
  outbox_id INTEGER NOT NULL REFERENCES outbox ON DELETE CASCADE,
  task_id INTEGER NOT NULL,
  PRIMARY KEY (outbox_id, task_id)
) WITHOUT ROWID;
CREATE INDEX todo_cards_by_task ON todo_cards (task_id);
`;
