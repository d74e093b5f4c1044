/** Each chat's colours and fonts, and the names and hashes of its logo and templates. */
export const BRANDS = `
CREATE TABLE brands (
  chat_id TEXT UNIQUE, -- NULL only on a remote worker, whose one task belongs to no chat
  brand_json TEXT NOT NULL
);
`;
