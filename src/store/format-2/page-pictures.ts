/** Runs of a document's pages, each uploaded as one picture for review cards. `hash` is the document's. */
export const PAGE_PICTURES = `
CREATE TABLE page_pictures (
  app_id TEXT NOT NULL,
  hash TEXT NOT NULL,
  first_page INTEGER NOT NULL,
  last_page INTEGER NOT NULL,
  page_count INTEGER NOT NULL,
  key TEXT NOT NULL,
  PRIMARY KEY (app_id, hash, first_page)
) WITHOUT ROWID;
`;
