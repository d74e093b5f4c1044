import { Arguments } from "../../base/arguments.ts";
import { issueAdminCode } from "../../board/permissions.ts";
import { type Main, print } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

export const main: Main = async ({ runtime, locale }, argv) => {
  new Arguments(SYNTAX.adminCode, argv);
  print(locale.text("serve.admin_code", { code: issueAdminCode(runtime.board) }));
  return 0;
};
