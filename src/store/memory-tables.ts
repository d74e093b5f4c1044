/** What the crew remembers. Part of the first migration. */
export const MEMORY_TABLES = `
`;
