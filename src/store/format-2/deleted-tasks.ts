/** Rewriting a draft deletes its tasks. Their messages stay, as if by `ON DELETE SET NULL`, which SQLite cannot add later. */
export const DELETED_TASKS = `
CREATE TRIGGER outbox_task_deleted BEFORE DELETE ON tasks BEGIN
  UPDATE outbox SET task_id = NULL WHERE request_id = old.request_id AND task_id = old.id;
END;
`;
