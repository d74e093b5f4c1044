import type { Messenger } from "../chat/messenger.ts";
import { credentialsOf, type Runtime } from "../runtime.ts";
import { identify } from "./api/app.ts";
import { chatCalls } from "./api/chats.ts";
import { Connection } from "./api/connection.ts";
import { copyCalls } from "./api/copies.ts";
import { documentCalls } from "./api/documents.ts";
import { exportCalls } from "./api/exports.ts";
import { fileCalls } from "./api/files.ts";
import { messageCalls } from "./api/messages.ts";
import type { SdkOptions } from "./sdk.ts";

/** Every family of calls, over one token. */
export function createClient(options: SdkOptions, now: () => number): Messenger {
  const connection = new Connection(options, now);
  return {
    appId: options.appId,
    identify: () => identify(connection),
    takeCallCount: () => connection.takeCallCount(),
    ...messageCalls(connection),
    ...fileCalls(connection),
    ...chatCalls(connection),
    documents: { ...documentCalls(connection), ...exportCalls(connection) },
    copies: copyCalls(connection),
  };
}

/** The client for the configured app, if there is one. */
export function configuredClient({ config, board }: Runtime): Messenger | undefined {
  return config.feishu.app_id === "" ? undefined : createClient(credentialsOf(config), board.now);
}
