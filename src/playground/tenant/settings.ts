/** Points that Feishu's documentation leaves open. A client has to be right with each of them either way. */
export interface Switches {
  /** Refusals come as HTTP 200 with a code, instead of 400 or 429. */
  errorsAsHttp200: boolean;
  /** What a send that repeats a `uuid` is answered with. It posts nothing in either case. */
  repeatedUuid: "firstMessage" | "noMessageId";
  /** Webhook bodies carry spaces that re-serialising would lose. "sometimes" is every second request. */
  oddSpacing: "sometimes" | "always" | "never";
  /** The format of the timestamp header on card callbacks. */
  callbackTimestamp: "seconds" | "text";
  /** A retried event is signed afresh, instead of repeating its first request byte for byte. */
  resignRetries: boolean;
  /** The chat client adds an @ of the author when someone quotes a message. */
  quoteAddsMention: boolean;
  /** @all is delivered to a bot that may only read messages that mention it. */
  atAllReachesBot: boolean;
  /** @all has an entry, with empty ids, in `mentions`. */
  atAllInMentions: boolean;
  /** Groups let the bot mention everyone. Where they do not, a card that tries is refused. */
  atAllAllowed: boolean;
  /** `<at>` notifies even inside code, and inside a post's `text` node. */
  atInsideCode: boolean;
  linkBareUrls: boolean;
  /** An update made while a click on the card is unanswered is refused, as documented, or is taken and then undone. */
  earlyPatch: "locked" | "reverted" | "kept";
  /** Updating needs `update_multi: true` written out before and after, though it is the default of card 2.0. */
  patchNeedsUpdateMulti: boolean;
  /** A submit button without a callback value fails in the chat client. */
  submitNeedsValue: boolean;
  /** A submit button's click carries its value, and not only its name. */
  submitSendsValue: boolean;
  /** The `type` header of a card click on the long connection. */
  clickFrameType: "event" | "card";
  /** `header.token` is empty on the long connection. */
  emptySocketToken: boolean;
  /** An event's fragments are sent out of order. */
  shuffleFragments: boolean;
  /** A refused discovery still has `data`, which makes the SDK give up for good. */
  discoveryErrorHasData: boolean;
  /** A pong repeats the client's settings, instead of carrying an empty object. */
  pongHasConfig: boolean;
  /** A forwarded chat's files download under its own id, as Feishu's CLI has it. The documentation refuses them. */
  forwardedDownloads: boolean;
  /** `with_sender_name` is honoured. Only the SDK's types tell of it. */
  senderNames: boolean;
  /** What is said of every import that is asked about. */
  importResult: "done" | "waiting" | "failed" | "truncated";
}

export const DEFAULT_SWITCHES: Readonly<Switches> = {
  errorsAsHttp200: false,
  repeatedUuid: "firstMessage",
  oddSpacing: "sometimes",
  callbackTimestamp: "seconds",
  resignRetries: true,
  quoteAddsMention: false,
  atAllReachesBot: false,
  atAllInMentions: false,
  atAllAllowed: true,
  atInsideCode: false,
  linkBareUrls: true,
  earlyPatch: "locked",
  patchNeedsUpdateMulti: true,
  submitNeedsValue: true,
  submitSendsValue: true,
  clickFrameType: "event",
  emptySocketToken: true,
  shuffleFragments: true,
  discoveryErrorHasData: true,
  pongHasConfig: true,
  forwardedDownloads: true,
  senderNames: true,
  importResult: "done",
};

export const DEFAULT_LIMITS = {
  chatMessagesPerSecond: 5,
  cardUpdatesPerSecond: 5,
  /** For each API, across all chats. */
  appCallsPerSecond: 50,
  appCallsPerMinute: 1000,
  monthlyCalls: 10_000,
  /** The documentation allows 4 in each markdown element, but cards with 4 in all are reported to fail. */
  markdownTablesPerCard: 3,
  /** Of members, comments and replies. Feishu may give fewer than were asked for. */
  itemsPerPage: 100,
  /** In the folder that imports go to. */
  documentsPerFolder: 1500,
  urlCheckMs: 1000,
  /** For events and for card callbacks. */
  answerMs: 3000,
  /** Long connections for each app. */
  connections: 50,
  pingSeconds: 120,
  /** Feishu documents no size. This one is small, so that most events come in pieces. */
  fragmentBytes: 512,
};
export type Limits = typeof DEFAULT_LIMITS;

export const MINIMUM_SCOPES: readonly string[] = [
  "im:message:send_as_bot",
  "im:message.group_at_msg:readonly",
  "im:message.p2p_msg:readonly",
  "im:resource",
];

export const DEFAULT_SCOPES: readonly string[] = [
  ...MINIMUM_SCOPES,
  "im:message.group_msg",
  "im:message:readonly",
  "im:chat:read",
  "im:chat.members:bot_access",
  "im:chat.members:read",
  "docs:document.content:read",
  "wiki:node:read",
  "drive:drive.metadata:readonly",
  "docs:permission.member:retrieve",
  "docs:permission.setting:read",
  "docs:document:export",
  "docs:document.media:upload",
  "docs:document:import",
  "docs:permission.member:create",
  "docs:document.comment:read",
  "space:document:delete",
];

export const HOUR_MS = 3_600_000;
export const RETRY_DELAYS_MS: readonly number[] = [15_000, 300_000, HOUR_MS, 6 * HOUR_MS];
export const CARD_LIFETIME_MS = 14 * 24 * HOUR_MS;
export const MEGABYTE = 1024 * 1024;
