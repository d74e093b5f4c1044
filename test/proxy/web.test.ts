import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createServer } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { download, RefusedAddress } from "../../src/fetch/download.ts";
import { generateImage } from "../../src/fetch/images.ts";
import { searchWeb } from "../../src/fetch/search.ts";
import { json, PNG, redirect, send, signal, startSite } from "../fetch/site.ts";
import { startProxy } from "../support/proxy.ts";

// Both addresses are reserved for documentation, and only the first is allowed.
vi.mock("node:dns", () => ({
  lookup: (host: string, _: unknown, done: (error: null, found: object[]) => void) =>
    done(null, [{ address: host === "page.test" ? "192.0.2.1" : "192.0.2.2", family: 4 }]),
}));
const allow = ["192.0.2.1"];

test("search and pictures go through the proxy, whose password goes no further", async () => {
  const site = await startSite({
    "/search": json({ results: [{ title: "云雀", url: "https://a.test/", content: "鸟" }] }),
    "/images/generations": json({ data: [{ url: "http://page.test/a.png" }] }),
    "/a.png": send(PNG, "image/png"),
  });
  const { url, asked } = await startProxy({ "service.test:80": site.port, "192.0.2.1:80": site.port });
  const service = { url: "http://service.test", key: "k", proxy: { HTTP_PROXY: url } };
  expect(await searchWeb("云雀", 1, { ...service, provider: "tavily" }, signal)).toMatchObject([{ title: "云雀" }]);
  expect(
    await generateImage("云雀", undefined, { ...service, model: "m" }, { allow, signal, proxy: service.proxy }),
  ).toEqual(PNG);
  expect(new Set(asked.map((target) => target.replace(/:80$/, "")))).toEqual(new Set(["service.test", "192.0.2.1"]));
  expect(site.asked.flatMap(({ headers }) => headers["proxy-authorization"] ?? [])).toEqual([]);
});

test("the proxy is given the address that the guard judged, and never one that it refuses", async () => {
  const site = await startSite({ "/": send("hello"), "/away": redirect("http://inner.test/") });
  const { url, asked } = await startProxy({ "192.0.2.1:80": site.port });
  const options = { allow, signal, proxy: { HTTP_PROXY: url } };
  expect((await download("http://page.test/", options)).bytes.toString()).toBe("hello");
  expect(site.asked[0]?.headers.host).toBe("page.test");
  for (const address of ["http://inner.test/", "http://page.test/away", site.url]) {
    await expect(download(address, options)).rejects.toThrow(RefusedAddress);
  }
  expect(asked).toEqual(["192.0.2.1:80", "192.0.2.1:80"]);
});

test("TLS inside the tunnel still asks for the page's own name", async () => {
  const names: string[] = [];
  const server = createServer({ SNICallback: (name, done) => done(new Error(`no certificate ${names.push(name)}`)) });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { url } = await startProxy({ "192.0.2.1:443": (server.address() as AddressInfo).port });
  await expect(download("https://page.test/", { allow, signal, proxy: { HTTPS_PROXY: url } })).rejects.toThrow();
  expect(names).toEqual(["page.test"]);
});

test("a proxy that hangs up is asked once, and the call fails", async () => {
  const proxy = await startProxy();
  proxy.fault = "hangUp";
  const rule = { HTTP_PROXY: proxy.url };
  const soon = AbortSignal.timeout(5000);
  const settings = { provider: "tavily", url: "http://service.test", key: "k", proxy: rule } as const;
  await expect(searchWeb("x", 1, settings, soon)).rejects.toThrow("did not answer");
  await expect(download("http://page.test/", { allow, signal: soon, proxy: rule })).rejects.toThrow();
  expect(proxy.asked).toHaveLength(2);
});
