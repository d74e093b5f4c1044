import type { RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import type { Role } from "../../../config/roles.ts";

/** The name under which agents know the board's MCP server. */
export const SERVER_NAME = "larkcrew";

/** The run's own tools are always granted: the role has them already, and cannot hand in without them. */
export function isGranted({ permissions }: Role, { toolCall }: RequestPermissionRequest, ownTools: string[]): boolean {
  const kind = toolCall.kind ?? "other";
  const title = toolCall.title ?? "";
  const isOwn = kind === "other" && title.includes(SERVER_NAME) && ownTools.some((name) => title.includes(name));
  return isOwn || permissions === "allow" || (Array.isArray(permissions) && permissions.includes(kind));
}

/** "Always" comes last, because an agent may write it into its settings. */
export function answerWith(isAllowed: boolean, { options }: RequestPermissionRequest): RequestPermissionResponse {
  const wanted = isAllowed ? ["allow_once", "allow_always"] : ["reject_once", "reject_always"];
  const [option] = wanted.flatMap((kind) => options.filter((one) => one.kind === kind));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}
