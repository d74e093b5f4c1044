import { BOARD_ORDER } from "./format-2/board-order.ts";
import { BRANDS } from "./format-2/brands.ts";
import { CENSORED_MESSAGES } from "./format-2/censored-messages.ts";
import { CHAT_DEFINITIONS } from "./format-2/chat-definitions.ts";
import { COMPARISONS } from "./format-2/comparisons.ts";
import { CONVERSATION } from "./format-2/conversation.ts";
import { DELETED_TASKS } from "./format-2/deleted-tasks.ts";
import { PAGE_PICTURES } from "./format-2/page-pictures.ts";
import { QUERIES } from "./format-2/queries.ts";
import { TODOS } from "./format-2/todos.ts";
import { BOARD_TABLES } from "./tables/board.ts";
import { DOCUMENT_TABLES } from "./tables/documents.ts";
import { MEMORY_TABLES } from "./tables/memory.ts";
import { MESSAGE_TABLES } from "./tables/messages.ts";

/**
 * Migration N is entry N - 1, and `PRAGMA user_version` holds the last one applied.
 * Times are Unix milliseconds. Store decodes `_json` columns as JSON and `is_` columns as booleans.
 */
export const migrations: readonly string[] = [
  `${BOARD_TABLES}${MESSAGE_TABLES}${MEMORY_TABLES}${DOCUMENT_TABLES}`,
  [
    CONVERSATION,
    DELETED_TASKS,
    BOARD_ORDER,
    CENSORED_MESSAGES,
    QUERIES,
    TODOS,
    BRANDS,
    PAGE_PICTURES,
    COMPARISONS,
    CHAT_DEFINITIONS,
  ].join(""),
];
