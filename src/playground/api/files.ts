import { z } from "zod";
import { sniffImage } from "../content/image.ts";
import { nodesOf } from "../content/message.ts";
import { findAll } from "../content/nodes.ts";
import { Refusal } from "../refusal.ts";
import { MEGABYTE } from "../tenant/settings.ts";
import type { Tenant } from "../tenant/tenant.ts";
import type { Upload } from "../tenant/uploads.ts";
import { type ApiRequest, type Endpoint, type Outcome, parseFields, visibleMessage } from "./endpoint.ts";
import { READ_SCOPES } from "./reading.ts";

const BAD_PARAMETER = 234001;
const UPLOAD_SCOPES = ["im:resource", "im:resource:upload"];

const fileFields = z.object({
  file_type: z.enum(["opus", "mp4", "pdf", "doc", "xls", "ppt", "stream"]),
  file_name: z.string().min(1),
  file: z.instanceof(Buffer),
});
const imageFields = z.object({ image_type: z.literal("message"), image: z.instanceof(Buffer) });
const downloadQuery = z.object({ type: z.enum(["file", "image"]) });

export function fileEndpoints(tenant: Tenant): Endpoint[] {
  const { uploads } = tenant;

  function uploadFile({ body }: ApiRequest): Outcome {
    const { file, file_name: name, file_type: format } = parseFields(fileFields, body, BAD_PARAMETER);
    checkLength(file, 30);
    return { json: { data: { file_key: uploads.add({ kind: "file", name, format, byBot: true }, file).key } } };
  }

  function uploadImage({ body }: ApiRequest): Outcome {
    const { image } = parseFields(imageFields, body, BAD_PARAMETER);
    checkLength(image, 10);
    const info = sniffImage(image);
    if (!info) throw new Refusal(234011, "Can't recognize the image format.");
    if ((info.longestSide ?? 0) > (info.mediaType === "image/gif" ? 2000 : 12_000)) {
      throw new Refusal(234039, "Image resolution exceeds limit.");
    }
    const upload = uploads.add({ kind: "image", name: "", format: info.mediaType, byBot: true }, image);
    return { json: { data: { image_key: upload.key } } };
  }

  function download({ params, query }: ApiRequest): Outcome {
    const { type } = parseFields(downloadQuery, query, BAD_PARAMETER);
    const { message } = visibleMessage(tenant, params.id);
    if (message.type === "interactive" || (message.forwarded && !tenant.switches.forwardedDownloads))
      throw new Refusal(234043, "Unsupported message type.");
    const holders = [message, ...tenant.timeline.forwardedIn(message).map((child) => child.message)];
    const inMessage = holders.some(
      (one) => one.type !== "interactive" && findAll(nodesOf(tenant, one), type).some(({ key }) => key === params.key),
    );
    const upload = uploads.get(params.key ?? "");
    if (!upload || !inMessage) throw new Refusal(234003, "File not in message.");
    if (upload.size > 100 * MEGABYTE) throw new Refusal(234037, "Downloaded file size exceeds limit.");
    return { bytes: uploads.bytes(upload), headers: downloadHeaders(upload) };
  }

  return [
    { name: "uploadFile", method: "POST", path: "/im/v1/files", scopes: UPLOAD_SCOPES, handle: uploadFile },
    { name: "uploadImage", method: "POST", path: "/im/v1/images", scopes: UPLOAD_SCOPES, handle: uploadImage },
    {
      name: "download",
      method: "GET",
      path: "/im/v1/messages/:id/resources/:key",
      scopes: READ_SCOPES,
      handle: download,
    },
  ];
}

function checkLength(bytes: Buffer, megabytes: number): void {
  if (bytes.length === 0) throw new Refusal(234010, "File's size can't be 0.");
  if (bytes.length > megabytes * MEGABYTE) throw new Refusal(234006, "The file size exceed the max value.");
}

/** Only a recognised image has a type that a browser would act on. */
export function downloadHeaders({ kind, format, name, size }: Upload): Record<string, string> {
  const encodedName = Buffer.from(name).toString("hex").replace(/../g, "%$&");
  return {
    "Content-Type": kind === "image" ? format : "application/octet-stream",
    "Content-Length": String(size),
    "Content-Disposition": name ? `attachment; filename*=UTF-8''${encodedName}` : "attachment",
    "X-Content-Type-Options": "nosniff",
  };
}
