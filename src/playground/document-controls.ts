import type { Chat, Person } from "./tenant/directory.ts";
import { type CloudDocument, newDocumentToken } from "./tenant/documents.ts";
import { randomHex } from "./tenant/ids.ts";
import type { Tenant } from "./tenant/tenant.ts";

export interface DocumentOptions
  extends Partial<Pick<CloudDocument, "type" | "workbook" | "linkSharing" | "listedTo">> {
  title: string;
  markdown: string;
  owner: Person;
  sharedWith?: (Person | Chat)[];
  /** Default: true. */
  botCanRead?: boolean;
  inWiki?: boolean;
  /** The wiki page is shared without its subpages. */
  isPageOnly?: boolean;
}

export interface CommentOptions {
  from: Person;
  text: string;
  /** The passage that it is on. Without one it is on the whole document. */
  quote?: string;
  replies?: { from: Person; text: string }[];
  isSolved?: boolean;
}

const ADDRESSES = { docx: "docx", sheet: "sheets", bitable: "base", mindnote: "mindnotes" };

export function addDocument({ documents, directory }: Tenant, options: DocumentOptions): CloudDocument {
  const { title, markdown, owner, type = "docx", linkSharing = "closed", listedTo = "readers" } = options;
  const token = newDocumentToken();
  const nodeToken = options.inWiki ? newDocumentToken() : undefined;
  const path = nodeToken ? `wiki/${nodeToken}` : `${ADDRESSES[type]}/${token}`;
  const readers = [...(options.sharedWith ?? []), ...(options.botCanRead === false ? [] : [directory.bot])];
  const collaborators = readers.map((reader) => ("openId" in reader ? reader.openId : reader.id));
  const url = `https://example.feishu.cn/${path}`;
  const access = {
    ownerId: owner.openId,
    collaborators,
    pageOnly: options.isPageOnly ? collaborators : [],
    linkSharing,
    listedTo,
  };
  return documents.save({
    token,
    url,
    type,
    nodeToken,
    title,
    markdown,
    workbook: options.workbook,
    ...access,
    comments: [],
  });
}

export function changeDocument(
  { documents }: Tenant,
  { token, type }: CloudDocument,
  changes: Partial<CloudDocument>,
): CloudDocument {
  return documents.save({ ...(documents.find(token, type) as CloudDocument), ...changes });
}

export function addComment(tenant: Tenant, { token, type }: CloudDocument, options: CommentOptions): void {
  const document = tenant.documents.find(token, type) as CloudDocument;
  const { quote = "", isSolved = false, replies = [] } = options;
  const remarks = [options, ...replies].map(({ from, text }) => {
    if (!canRead(tenant, document, from.openId)) throw new Error(`${from.name} cannot open ${document.title}`);
    return { authorId: from.openId, text };
  });
  changeDocument(tenant, document, {
    comments: [...document.comments, { id: randomHex(16), quote, isSolved, remarks }],
  });
}

/** For a person or the bot. */
export function canRead({ directory }: Tenant, document: CloudDocument, openId: string): boolean {
  const isIn = (chat: Chat | undefined): boolean =>
    chat !== undefined &&
    (openId === directory.bot.openId
      ? directory.hasBot(chat.id)
      : directory.membersOf(chat).some((one) => one.openId === openId));
  return (
    document.ownerId === openId ||
    document.collaborators.some((id) => id === openId || isIn(directory.chat(id))) ||
    document.linkSharing === "anyone_readable" ||
    (document.linkSharing === "tenant_readable" && directory.person(openId)?.kind !== "outsider")
  );
}
