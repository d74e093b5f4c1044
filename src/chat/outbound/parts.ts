import type { Log } from "../../base/log.ts";
import type { Locales } from "../../base/text/locale.ts";
import type { Board } from "../../board/board.ts";
import type { Config } from "../../config/schema.ts";
import type { Messenger } from "../messenger.ts";

/** What sending needs. Chats of any app but `appId`, such as the playground's, are never written to. */
export interface SenderParts {
  board: Board;
  config: Config;
  locales: Locales;
  appId: string;
  messenger: Messenger;
  log: Log;
}
