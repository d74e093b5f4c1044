import { BlockList, isIP } from "node:net";
import { Refusal } from "../base/refusal.ts";

/** The proxy variables as they were written. An address is judged only when a call needs it. */
export interface ProxyRule {
  HTTPS_PROXY?: string;
  HTTP_PROXY?: string;
  NO_PROXY?: string;
}

const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] as const;
const LOOPBACK = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"];

/** Each variable may be written in either case. As in curl, lower case wins. */
export function proxyRuleOf(env: NodeJS.Dict<string>): ProxyRule {
  const rule: ProxyRule = {};
  for (const name of PROXY_VARIABLES) {
    const lower = env[name.toLowerCase()];
    const value = lower?.trim() || (env[name] ?? lower)?.trim();
    if (value !== undefined) rule[name] = value;
  }
  return rule;
}

/** The proxy through which `target` is reached, if any. Loopback never has one. */
export function proxyFor(rule: ProxyRule | undefined, target: string | URL): URL | undefined {
  const { protocol, hostname, port } = new URL(target);
  const isSecure = protocol === "https:" || protocol === "wss:";
  const variable = isSecure ? "HTTPS_PROXY" : "HTTP_PROXY";
  const address = rule?.[variable];
  if (!address) return undefined;
  const exempt = [...LOOPBACK, ...(rule.NO_PROXY ?? "").toLowerCase().split(/[\s,;，]+/)];
  if (exempt.some((entry) => covers(entry, bare(hostname), port || (isSecure ? "443" : "80")))) return undefined;
  const proxy = parseAddress(address);
  // The value is left out: it may hold a password.
  if (!proxy) throw new Refusal("bad_proxy", { variable });
  return proxy;
}

/** The `Proxy-Authorization` header for the credentials in a proxy's address. */
export function authorizationOf({ username, password }: URL): string | undefined {
  return username || password
    ? `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`
    : undefined;
}

/** Every form in which the proxies' credentials could be quoted. */
export function proxySecrets(rule: ProxyRule): string[] {
  return [rule.HTTPS_PROXY, rule.HTTP_PROXY].flatMap((address) => {
    const proxy = parseAddress(address ?? "");
    const header = proxy && authorizationOf(proxy);
    if (!header) return [];
    const secret = proxy.password || proxy.username;
    return [header.replace("Basic ", ""), secret, decodeURIComponent(secret)];
  });
}

function parseAddress(address: string): URL | undefined {
  try {
    const url = new URL(address.includes("://") ? address : `http://${address}`);
    // Throws on a stray % in the credentials.
    authorizationOf(url);
    // A path or a fragment is what an unescaped / or # in a password turns into.
    return /^https?:$/.test(url.protocol) && url.pathname + url.search + url.hash === "/" ? url : undefined;
  } catch {
    return undefined;
  }
}

/** An entry is `*`, a name with its subdomains, an address or a CIDR range. A name or an address may have a port. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  const [, pattern = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && onlyPort !== port) return false;
  const name = bare(pattern).replace(/^\*?\./, "");
  if (isIP(host)) return inRange(host, name);
  return name !== "" && (host === name || host.endsWith(`.${name}`));
}

function inRange(ip: string, range: string): boolean {
  const [, network = "", bits] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const width = isIP(network) === 4 ? 32 : 128;
  if (!isIP(network) || isIP(network) > isIP(ip) || Number(bits) > width) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits ?? width), familyOf(network));
  return list.check(ip, familyOf(ip));
}

function familyOf(ip: string): "ipv4" | "ipv6" {
  return isIP(ip) === 4 ? "ipv4" : "ipv6";
}

function bare(host: string): string {
  return host.replace(/^\[|[\].]$/g, "");
}
