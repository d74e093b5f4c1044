import { Arguments } from "../../base/arguments.ts";
import { formatTime, HOUR_MS } from "../../base/time.ts";
import { linkTo, renewSecret } from "../../chat/web-links.ts";
import { type Main, print, printError } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

const DEFAULT_HOURS = 12;
const MOST_HOURS = 24 * 365;

/** The link alone goes to standard output, so that a script can open it. */
export const main: Main = async ({ runtime: { board, config }, locale }, argv) => {
  const args = new Arguments(SYNTAX.web, argv);
  const expiresAt = board.now() + Math.min(args.number("hours", 0.01) ?? DEFAULT_HOURS, MOST_HOURS) * HOUR_MS;
  const origin =
    config.web.public_url || (board.store.setting<string>("served_at") ?? `http://127.0.0.1:${config.server.port}`);
  if (args.has("reset")) {
    renewSecret(board);
    printError(locale.text("web.reset"));
  }
  print(board.store.transaction(() => linkTo(board, origin, { chatId: null, expiresAt })));
  printError(locale.text("web.admin_link", { time: formatTime(expiresAt, config.timezone) }));
  return 0;
};
