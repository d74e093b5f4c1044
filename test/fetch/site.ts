import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export type Route = (response: ServerResponse) => unknown;

export const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
export const signal = new AbortController().signal;
export const local = { allow: ["127.0.0.1"], signal };

export const send =
  (body: string | Buffer, type = "text/html", status = 200, headers = {}): Route =>
  (response) =>
    response.writeHead(status, { "content-type": type, ...headers }).end(body);
export const json = (value: unknown, status = 200) => send(JSON.stringify(value), "application/json", status);
export const redirect = (location: string) => send("", "text/html", 302, { location });

/** A loopback server that lasts for one test and records what it is asked. */
export async function startSite(routes: Record<string, Route>) {
  const asked: { url: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const url = request.url ?? "";
    asked.push({ url, headers: request.headers, body: Buffer.concat(await request.toArray()).toString() });
    (routes[url.split("?")[0] ?? ""] ?? send("Not found", "text/plain", 404))(response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, asked };
}
