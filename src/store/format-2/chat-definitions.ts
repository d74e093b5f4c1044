/** The roles and flows that a chat has taught the crew. */
export const CHAT_DEFINITIONS = `
CREATE TABLE chat_definitions (
  chat_id TEXT NOT NULL REFERENCES chats,
  kind TEXT NOT NULL,
  name TEXT NOT NULL COLLATE NOCASE,
  definition_json TEXT NOT NULL,
  PRIMARY KEY (chat_id, kind, name)
);
`;
