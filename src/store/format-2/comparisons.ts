/** The passages in which two documents differ, found at hand-in so that a card need not read either. */
export const COMPARISONS = `
CREATE TABLE comparisons (
  before_hash TEXT NOT NULL,
  after_hash TEXT NOT NULL,
  passages_json TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (before_hash, after_hash)
) WITHOUT ROWID;
`;
