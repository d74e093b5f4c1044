import { issueAdminCode } from "../board/permissions.ts";
import { Arguments } from "../text/arguments.ts";
import { type Main, print } from "./command.ts";
import { ADMIN_CODE } from "./commands.ts";

export const main: Main = async ({ runtime, locale }, argv) => {
  new Arguments(ADMIN_CODE, argv);
  print(locale.text("serve.admin_code", { code: issueAdminCode(runtime.board) }));
  return 0;
};
