import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import { registerApp } from "../../src/feishu/register.ts";

test("a scan that gets no answer gives up, even if garbage is collected while it waits", async () => {
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  const server = createServer((socket) => {
    socket.on("error", () => {}).resume();
    collect();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    server.close();
  });
  const domain = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const scan = registerApp({ domain, timeoutMs: 1000, proxy: {}, signal: stop.signal, show: () => {} });
  await expect(scan).rejects.toThrow("timeout");
});
