import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { Agent, type Dispatcher, fetch, type Headers } from "undici";
import { tunnelThrough } from "../proxy/dispatcher.ts";
import { type ProxyRule, proxyFor } from "../proxy/rule.ts";
import { bareHost, mayConnect } from "./addresses.ts";
import { MEGABYTE, readBody, rootCause, withDeadline } from "./transfer.ts";

export interface FetchOptions {
  /** Host names, addresses or CIDR ranges that may be private. */
  allow: string[];
  proxy?: ProxyRule;
  signal: AbortSignal;
}

export interface Download {
  /** After redirects. */
  url: URL;
  redirected: boolean;
  status: number;
  headers: Headers;
  bytes: Buffer;
}

/** The address is one that we do not ask, as opposed to one that did not answer. */
export class RefusedAddress extends Error {}

const SECONDS = 30;
const MAX_REDIRECTS = 8;
const MAX_BYTES = 20 * MEGABYTE;
const REDIRECTS = [301, 302, 303, 307, 308];

const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; Larkcrew)",
  accept: "text/html,application/xhtml+xml,*/*;q=0.8",
  "accept-language": "zh-CN,zh;q=0.9,en;q=0.8",
};

/** A GET for an address that someone untrusted chose. Any final status is an answer; everything else throws. */
export async function download(address: string, { allow, proxy, signal }: FetchOptions): Promise<Download> {
  const direct = new Agent({ connect: { lookup: guardedLookup(allow) } });
  const tunnels: Dispatcher[] = [];
  try {
    return await withDeadline(SECONDS, signal, async (signal) => {
      let url = checkedUrl(address, undefined, allow);
      for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
        const tunnel = await tunnelTo(url, allow, proxy, signal);
        if (tunnel) tunnels.push(tunnel);
        const dispatcher = tunnel ?? direct;
        const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: "manual" });
        const { status, headers } = response;
        const location = headers.get("location");
        if (!REDIRECTS.includes(status) || location === null) {
          return { url, redirected: hops > 0, status, headers, bytes: await readBody(response, MAX_BYTES) };
        }
        await response.body?.cancel();
        url = checkedUrl(escapeBytes(location), url, allow);
      }
      throw new Error(`more than ${MAX_REDIRECTS} redirects`);
    });
  } catch (error) {
    signal.throwIfAborted();
    throw rootCause(error);
  } finally {
    await Promise.all([direct, ...tunnels].map((dispatcher) => dispatcher.destroy()));
  }
}

/** Headers arrive as one character a byte, and some servers put unescaped Chinese in them. */
export function escapeBytes(header: string): string {
  return header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

function checkedUrl(address: string, base: URL | undefined, allow: string[]): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new RefusedAddress("only full http and https links can be fetched");
  }
  if (url.username || url.password) throw new RefusedAddress("a link with a user name or password is not fetched");
  // A literal address never reaches the lookup.
  const host = bareHost(url.hostname);
  if (isIP(host) && !mayConnect(host, host, allow)) throw notPublic(host);
  return url;
}

/** A proxy given a name could resolve it to a private address, so it is given the address that was judged here. */
async function tunnelTo(
  url: URL,
  allow: string[],
  rule: ProxyRule | undefined,
  signal: AbortSignal,
): Promise<Dispatcher | undefined> {
  const proxy = proxyFor(rule, url);
  if (!proxy) return undefined;
  const ip = await new Promise<string>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    guardedLookup(allow)(bareHost(url.hostname), {}, (error, found) =>
      error ? reject(error) : resolve(String(found)),
    );
  });
  const authority = `${isIP(ip) === 6 ? `[${ip}]` : ip}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
  return proxyFor(rule, `${url.protocol}//${authority}`) && tunnelThrough(proxy, authority);
}

/** Judges the very answer that the socket uses, so a name cannot change its address between check and use. */
function guardedLookup(allow: string[]): LookupFunction {
  return (host, options, done) => {
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const permitted = found.filter(({ address }) => mayConnect(host, address, allow));
      const [first] = permitted;
      if (!first) return done(notPublic(host), []);
      return options.all ? done(null, permitted) : done(null, first.address, first.family);
    });
  };
}

function notPublic(host: string): RefusedAddress {
  return new RefusedAddress(`${host} is a private or local address, which the configuration does not allow`);
}
