/** Whether Feishu refused an outbox row for its words. Format 1 had only Feishu's code, at the start of `error`. */
export const CENSORED_MESSAGES = `
ALTER TABLE outbox ADD COLUMN is_censored INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET is_censored = 1 WHERE error GLOB '23002[28]*';
`;
