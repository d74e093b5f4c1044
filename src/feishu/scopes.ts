/** What a scope turns on. The wording is `feature.<name>` in config/locales/setup. */
export type Feature =
  | ("send" | "mentions" | "direct" | "files")
  | ("bare" | "quotes" | "owner" | "welcome" | "members")
  | ("doc_links" | "doc_copy" | "doc_comments");

/** A call that needs the scope and can change nothing: it names an id that does not exist, or carries no file. */
export type Probe = `${"GET" | "POST"} /${string}`;

export interface Scope {
  name: string;
  feature: Feature;
  isRequired?: true;
  /** Scopes that only let events through have none. */
  probe?: Probe;
}

const MESSAGE = `om_${"0".repeat(32)}`;
const CHAT = `oc_${"0".repeat(32)}`;
const DOCUMENT = "0".repeat(27);

/** The recommended list. */
export const SCOPES: readonly Scope[] = [
  { name: "im:message:send_as_bot", feature: "send", isRequired: true, probe: `POST /im/v1/messages/${MESSAGE}/reply` },
  { name: "im:message.group_at_msg:readonly", feature: "mentions", isRequired: true },
  { name: "im:message.p2p_msg:readonly", feature: "direct", isRequired: true },
  { name: "im:resource", feature: "files", isRequired: true, probe: "POST /im/v1/files" },
  { name: "im:message.group_msg", feature: "bare" },
  { name: "im:message:readonly", feature: "quotes", probe: `GET /im/v1/messages/${MESSAGE}` },
  { name: "im:chat:read", feature: "owner", probe: `GET /im/v1/chats/${CHAT}` },
  { name: "im:chat.members:bot_access", feature: "welcome" },
  { name: "im:chat.members:read", feature: "members", probe: `GET /im/v1/chats/${CHAT}/members` },
  {
    name: "docs:document.content:read",
    feature: "doc_links",
    probe: `GET /docs/v1/content?doc_token=${DOCUMENT}&doc_type=docx&content_type=markdown`,
  },
  { name: "wiki:node:read", feature: "doc_links", probe: `GET /wiki/v2/spaces/get_node?token=${DOCUMENT}` },
  { name: "drive:drive.metadata:readonly", feature: "doc_links", probe: "POST /drive/v1/metas/batch_query" },
  {
    name: "docs:permission.member:retrieve",
    feature: "doc_links",
    probe: `GET /drive/v1/permissions/${DOCUMENT}/members?type=docx`,
  },
  {
    name: "docs:permission.setting:read",
    feature: "doc_links",
    probe: `GET /drive/v2/permissions/${DOCUMENT}/public?type=docx`,
  },
  { name: "docs:document.media:upload", feature: "doc_copy", probe: "POST /drive/v1/medias/upload_all" },
  { name: "docs:document:import", feature: "doc_copy", probe: "GET /drive/v1/import_tasks/0" },
  {
    name: "docs:permission.member:create",
    feature: "doc_copy",
    probe: `POST /drive/v1/permissions/${DOCUMENT}/members?type=docx`,
  },
  {
    name: "docs:document.comment:read",
    feature: "doc_comments",
    probe: `GET /drive/v1/files/${DOCUMENT}/comments?file_type=docx`,
  },
];

export const EVENTS: readonly string[] = ["im.message.receive_v1", "im.chat.member.bot.added_v1"];
export const CALLBACKS: readonly string[] = ["card.action.trigger"];

/** In the shape that both the console's batch import and `registerApp` take. */
export function recommendedScopes(): { scopes: { tenant: string[]; user: string[] } } {
  return { scopes: { tenant: SCOPES.map(({ name }) => name), user: [] } };
}
