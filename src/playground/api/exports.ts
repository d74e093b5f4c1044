import { z } from "zod";
import { Refusal } from "../refusal.ts";
import { randomHex } from "../tenant/ids.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { readable } from "./documents.ts";
import { type ApiRequest, type Endpoint, type Outcome, parseFields } from "./endpoint.ts";

const token = z.string().min(1).max(27);
const startBody = z.object({
  token,
  type: z.enum(["doc", "docx", "sheet", "bitable"]),
  file_extension: z.enum(["docx", "pdf", "xlsx", "csv"]),
  sub_id: z.string().optional(),
});
const KEPT_MS = 10 * 60_000;

type Export = { token: string; workbook: string; fileToken: string; isAsked?: true; doneAt?: number };

/** Only a workbook is ever made. The first question about an export finds it still running. */
export function exportEndpoints(tenant: Tenant): Endpoint[] {
  const tasks = new Map<string | undefined, Export>();

  function startExport({ body }: ApiRequest): Outcome {
    const { token, type, file_extension: extension, sub_id } = parseFields(startBody, body);
    if (["sheet", "bitable"].includes(type) !== ["xlsx", "csv"].includes(extension))
      throw new Refusal(1069918, "file extension and type mismatch");
    if (extension === "csv" && !sub_id) throw new Refusal(1069904, "invalid param");
    const { workbook } = readable(tenant, tenant.documents.find(token, type), { absent: 1069914, denied: 1069902 });
    const ticket = randomHex(19);
    tasks.set(ticket, { token, workbook: (extension === "xlsx" && workbook) || "", fileToken: randomHex(27) });
    return { json: { data: { ticket } } };
  }

  function getExport({ params, query }: ApiRequest): Outcome {
    const task = tasks.get(params.ticket);
    if (task?.token !== parseFields(z.object({ token }), query).token) throw new Refusal(1069904, "invalid param");
    const status = !task.isAsked ? 2 : task.workbook ? 0 : 3;
    task.isAsked = true;
    if (status === 0) task.doneAt ??= Date.now();
    return { json: { data: { result: { job_status: status, file_token: status === 0 ? task.fileToken : "" } } } };
  }

  function downloadExport({ params }: ApiRequest): Outcome {
    const task = [...tasks.values()].find(({ fileToken }) => fileToken === params.token);
    if (!task?.doneAt || Date.now() - task.doneAt > KEPT_MS) throw new Refusal(1069904, "invalid param");
    return { bytes: Buffer.from(task.workbook, "base64"), headers: { "content-type": "application/octet-stream" } };
  }

  const [path, scopes] = ["/drive/v1/export_tasks", ["docs:document:export", "drive:export:readonly"]];
  return [
    { name: "startExport", method: "POST", path, scopes, handle: startExport },
    { name: "getExport", method: "GET", path: `${path}/:ticket`, scopes, handle: getExport },
    { name: "downloadExport", method: "GET", path: `${path}/file/:token/download`, scopes, handle: downloadExport },
  ];
}
