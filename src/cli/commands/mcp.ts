import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Arguments } from "../../base/arguments.ts";
import { errorText } from "../../base/text/shorten.ts";
import { serverFor } from "../../crew/mcp/serving.ts";
import { boardOffer } from "../../mcp/board.ts";
import { type Main, printError, stopRequested } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

/** Standard output belongs to the protocol. */
export const main: Main = async ({ runtime, locale }, argv) => {
  const offer = boardOffer(runtime, locale, new Arguments(SYNTAX.mcp, argv).text("chat"));
  const hungUp = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
  const server = serveStdio(() => serverFor(offer), { onerror: (error) => printError(errorText(error)) });
  await Promise.race([hungUp, stopRequested()]);
  await server.close();
  return 0;
};
