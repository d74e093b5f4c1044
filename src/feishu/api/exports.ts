import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Documents } from "../../chat/drive.ts";
import { MessengerError } from "../../chat/messenger.ts";
import { Calls, type Connection, words } from "./connection.ts";
import type { Family } from "./family.ts";
import { readDownload } from "./files.ts";

export const EXPORTS: Family = {
  scopes: [{ name: "docs:document:export", feature: "sheet_links", or: ["drive:export:readonly"] }],
  errors: [
    { codes: [1069901], trouble: "outage" },
    { codes: [1069923, 600], trouble: "busy" },
    { codes: [1069902, 1069906, 1069914], trouble: "permanent", reason: "out_of_reach" },
  ],
};

/** About a minute in all, and few calls: Feishu allows 100 a minute. */
const WAITS_MS = [200, 500, 1000, 2000, 3000, 5000, 8000, 10_000, 15_000, 15_000];
/** Values of `job_status`, where 0 is done. */
const STATUS = { waiting: [1, 2], tooLarge: [107, 6000], outOfReach: [109, 110, 111, 123] };

const resultFields = { result: z.object({ job_status: z.number(), job_error_msg: words, file_token: words }) };

export function exportCalls(connection: Connection): Pick<Documents, "workbookOf"> {
  const calls = new Calls(connection, EXPORTS);
  return {
    async workbookOf({ kind, token }, maxBytes) {
      const data = { token, type: kind, file_extension: "xlsx" };
      const { ticket } = await calls.request("POST /drive/v1/export_tasks", { data }, { ticket: z.string().min(1) });
      for (const wait of WAITS_MS) {
        await sleep(wait);
        const route = `GET /drive/v1/export_tasks/${encodeURIComponent(ticket)}` as const;
        const { result } = await calls.request(route, { params: { token } }, resultFields);
        if (STATUS.waiting.includes(result.job_status)) continue;
        if (result.job_status !== 0) throw failure(result.job_status, result.job_error_msg);
        const path = { file_token: encodeURIComponent(result.file_token) };
        return calls.sdk(async ({ drive }, auth) =>
          readDownload(await drive.exportTask.download({ path }, auth), maxBytes),
        );
      }
      throw new MessengerError("permanent", "the export took over a minute");
    },
  };
}

function failure(status: number, message: string): MessengerError {
  const reason = STATUS.tooLarge.includes(status)
    ? "too_large"
    : STATUS.outOfReach.includes(status)
      ? "out_of_reach"
      : undefined;
  return new MessengerError("permanent", `export status ${status} ${message}`, { reason });
}
