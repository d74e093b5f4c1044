import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { onTestFinished, vi } from "vitest";

export const PROXY_PASSWORD = "p@ss/w0rd-of-the-proxy";
export const PROXY_TOKEN = Buffer.from(`crew:${PROXY_PASSWORD}`).toString("base64");

/** A CONNECT proxy that wants a password, maps each `host:port` in `ports` to a loopback port, and refuses the rest. */
export async function startProxy(ports: Record<string, number> = {}) {
  keepOnLoopback();
  const sockets = new Set<Duplex>();
  const server = createServer((_, response) => response.writeHead(405).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy = {
    host,
    url: `http://crew:${encodeURIComponent(PROXY_PASSWORD)}@${host}`,
    asked: [] as string[],
    fault: undefined as "stall" | "hangUp" | undefined,
  };
  server.on("connect", ({ url = "", headers }, client) => {
    proxy.asked.push(url);
    sockets.add(client.on("error", () => {}));
    const port = ports[url];
    if (proxy.fault) return proxy.fault === "hangUp" && client.end();
    if (headers["proxy-authorization"] !== `Basic ${PROXY_TOKEN}`) return client.end("HTTP/1.1 407 Who\r\n\r\n");
    if (!port) return client.end("HTTP/1.1 403 No\r\n\r\n");
    const target = connect(port, "127.0.0.1").on("error", () => client.destroy());
    sockets.add(target);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    return client.pipe(target).pipe(client);
  });
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return proxy;
}

/** A call that missed the proxy fails here, before it can ask DNS or leave the machine. */
function keepOnLoopback() {
  const original = Socket.prototype.connect;
  const spy = vi.spyOn(Socket.prototype, "connect").mockImplementation(function (this: Socket, ...args: unknown[]) {
    const { host } = args.flat()[0] as { host?: string };
    if (host === "127.0.0.1") return Reflect.apply(original, this, args);
    process.nextTick(() => this.destroy(new Error(`went straight to ${host}`)));
    return Object.assign(this, { connecting: true });
  });
  onTestFinished(() => spy.mockRestore());
}
