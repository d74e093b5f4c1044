import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { recommendedScopes } from "../../src/feishu/api/index.ts";
import { tempFolder } from "./temp.ts";

type Answer = (path: string, body: string) => object | undefined;

/** A JSON server on loopback. Where `answer` gives nothing, the call hangs. */
export async function startJsonServer(answer: Answer, tls?: { key: Buffer; cert: Buffer }) {
  const handle: http.RequestListener = async (request, response) => {
    const json = answer(request.url ?? "", (await request.toArray()).join(""));
    if (json) response.setHeader("content-type", "application/json").end(JSON.stringify(json));
  };
  const server = tls ? https.createServer(tls, handle) : http.createServer(handle);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A certificate for loopback, and the path to give NODE_EXTRA_CA_CERTS. */
export function makeCertificate() {
  const folder = tempFolder();
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=loopback";
  const rest = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
  execFileSync("openssl", `${args} ${rest}`.split(" "), { cwd: folder, stdio: "ignore" });
  const path = join(folder, "cert.pem");
  return { path, key: readFileSync(join(folder, "key.pem")), cert: readFileSync(path) };
}

/** A healthy app's answer to any call. */
export function scopeList(names: string[]) {
  return { code: 0, data: { scopes: names.map((scope_name) => ({ scope_name, grant_status: 1 })) } };
}

export const HEALTHY_APP = {
  ...scopeList(recommendedScopes().scopes.tenant),
  tenant_access_token: "t-1",
  expire: 7200,
  bot: { app_name: "云雀", activate_status: 2 },
};
