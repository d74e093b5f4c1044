/** What lets a column of the board be read in order of waiting, and counted, without reading its tasks. */
export const BOARD_ORDER = `
ALTER TABLE tasks ADD COLUMN moved_at INTEGER; -- when it last got something new to wait for
UPDATE tasks SET moved_at = (
  SELECT max(created_at) FROM (
    SELECT created_at FROM events WHERE task_id = tasks.id AND kind IN ('assigned', 'linked', 'promoted', 'scheduled',
      'claimed', 'run_stopped', 'review_requested', 'review_passed', 'changes_requested', 'blocked', 'unblocked',
      'reopened', 'restored')
    UNION ALL
    SELECT created_at FROM events WHERE request_id = tasks.request_id AND created_at > tasks.created_at AND CASE
      WHEN phase = 'human_review' THEN kind IN ('round_opened', 'round_signed', 'delegated')
      WHEN status IN ('todo', 'scheduled', 'ready') THEN kind IN ('plan_paused', 'plan_blocked', 'plan_resumed') END
  )
) WHERE status NOT IN ('done', 'cancelled', 'archived');
ALTER TABLE tasks ADD COLUMN since INTEGER GENERATED ALWAYS AS (iif(status IN ('done', 'cancelled', 'archived'),
  coalesce(completed_at, updated_at), coalesce(moved_at, created_at)));
CREATE INDEX tasks_by_wait ON tasks (status, since) WHERE kind = 'work';
CREATE INDEX tasks_by_chat_wait ON tasks (chat_id, status, since) WHERE kind = 'work';

CREATE TRIGGER tally_deleted AFTER DELETE ON tasks WHEN old.kind = 'work' BEGIN
  UPDATE tallies SET count = count - 1
  WHERE chat_id = coalesce(old.chat_id, '') AND assignee = coalesce(old.assignee, '') AND status = old.status;
END;
-- Format 1 went on counting the deleted steps of a rewritten draft.
DELETE FROM tallies;
INSERT INTO tallies SELECT coalesce(chat_id, ''), coalesce(assignee, ''), status, count(*) FROM tasks WHERE kind = 'work' GROUP BY 1, 2, 3;
`;
