export interface DocumentRef {
  kind: "docx" | "sheet" | "bitable" | "wiki";
  token: string;
}

export interface WikiNode {
  /** The page whose permissions count: for a shortcut, the one that it points to. */
  token: string;
  objectType: string;
  objectToken: string;
}

export type ImportState = { state: "waiting" } | { state: "done"; token: string; url: string };

export interface Remark {
  authorId: string;
  parts: ({ text: string } | { personId: string } | { isPicture: true })[];
}

export interface CommentThread {
  /** Empty for a comment on the whole document. */
  quote: string;
  remarks: Remark[];
}

/** People's documents, always read with the bot's own access. */
export interface Documents {
  wikiNode(token: string): Promise<WikiNode>;
  /** `undefined` if the bot cannot see the document. */
  describe(ref: DocumentRef): Promise<{ title: string; ownerId: string } | undefined>;
  collaborators(ref: DocumentRef): Promise<{ people: string[]; chats: string[] }>;
  /** Whether everyone in the organisation who has the link may read it. */
  isOpenByLink(ref: DocumentRef): Promise<boolean>;
  markdownOf(token: string): Promise<string>;
  /** A Sheet or a Base as .xlsx. Stops just past `maxBytes`. */
  workbookOf(ref: DocumentRef, maxBytes: number): Promise<Buffer>;
}

/** The documents that the bot makes for reviewers. */
export interface Copies {
  uploadMarkdown(name: string, bytes: Buffer): Promise<string>;
  /** Returns a ticket. Each call makes another document. */
  startImport(fileToken: string, title: string): Promise<string>;
  /** An import that failed, or left something out, is a failure. */
  importState(ticket: string): Promise<ImportState>;
  /** `reader` is a group's chat id or a person's open id. */
  share(token: string, reader: string): Promise<void>;
  /** Moves the document to the bot's recycle bin. */
  remove(token: string): Promise<void>;
  unresolvedComments(token: string): Promise<CommentThread[]>;
}
