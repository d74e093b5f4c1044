import { Arguments } from "../../base/arguments.ts";
import { issueAdminCode } from "../../board/permissions.ts";
import { type Main, print } from "../command.ts";
import { ADMIN_CODE } from "./index.ts";

export const main: Main = async ({ runtime, locale }, argv) => {
  new Arguments(ADMIN_CODE, argv);
  print(locale.text("serve.admin_code", { code: issueAdminCode(runtime.board) }));
  return 0;
};
