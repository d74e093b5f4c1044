/** Feishu documents made for review. Part of the first migration. */
export const DOCUMENT_TABLES = ``;
