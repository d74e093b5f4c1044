import { z } from "zod";
import { randomHex } from "./ids.ts";
import type { Store, Table } from "./store.ts";

const remarkSchema = z.object({ authorId: z.string(), text: z.string() });
const documentSchema = z.object({
  token: z.string(),
  url: z.string(),
  type: z.enum(["docx", "sheet", "bitable", "mindnote"]),
  /** Set for a page of a wiki. */
  nodeToken: z.string().optional(),
  title: z.string(),
  markdown: z.string(),
  /** What a Sheet or Base exports, in base64. */
  workbook: z.string().optional(),
  ownerId: z.string(),
  /** Open ids and chat ids. */
  collaborators: z.array(z.string()),
  /** Those of them who were given a wiki page without its subpages. */
  pageOnly: z.array(z.string()).optional(),
  linkSharing: z.enum(["closed", "tenant_readable", "anyone_readable"]),
  /** Who may list the collaborators. */
  listedTo: z.enum(["readers", "owner"]),
  /** Set for one that the bot imported. */
  ticket: z.string().optional(),
  comments: z.array(
    z.object({ id: z.string(), quote: z.string(), isSolved: z.boolean(), remarks: z.array(remarkSchema) }),
  ),
});
export type CloudDocument = z.infer<typeof documentSchema>;

export function newDocumentToken(): string {
  return `Dx${randomHex(25)}`;
}

export class Documents {
  /** Markdown that was uploaded to be imported, by file token. */
  readonly media: Table<string>;
  readonly #documents: Table<CloudDocument>;

  constructor(store: Store) {
    this.media = store.table("media", z.string());
    this.#documents = store.table("document", documentSchema);
  }

  save(document: CloudDocument): CloudDocument {
    return this.#documents.set(document.token, document);
  }

  remove({ token }: CloudDocument): void {
    this.#documents.delete(token);
  }

  all(): CloudDocument[] {
    return this.#documents.all();
  }

  find(token: string | undefined, type: string = "docx"): CloudDocument | undefined {
    if (type === "wiki") return this.all().find(({ nodeToken }) => nodeToken !== undefined && nodeToken === token);
    const document = this.#documents.get(token ?? "");
    return document?.type === type ? document : undefined;
  }
}
