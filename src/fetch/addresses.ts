import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

/** Whether `ip` belongs to the open internet. Anything that is not a plainly written address does not. */
export function isPublicAddress(ip: string): boolean {
  const parsed = parse(ip);
  if (!parsed) return false;
  const address = tunnelled(parsed) ?? parsed;
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

/** Whether `host` may be reached at `ip`. `allow` holds host names, addresses and CIDR ranges. */
export function mayConnect(host: string, ip: string, allow: string[]): boolean {
  if (isPublicAddress(ip)) return true;
  const address = parse(ip);
  return allow.map(bareHost).some((entry) => entry === bareHost(host) || (address && covers(entry, address)));
}

/** Without the brackets of an IPv6 address or the final dot of a name. */
export function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[|[\].]$/g, "");
}

function covers(entry: string, address: Address): boolean {
  if (!ipaddr.isValidCIDR(entry)) return parse(entry)?.toString() === address.toString();
  const range = ipaddr.parseCIDR(entry);
  return range[0].kind() === address.kind() && address.match(range);
}

/** An IPv4 address mapped into IPv6 comes back as IPv4. */
function parse(ip: string): Address | undefined {
  return isIP(ip) && ipaddr.isValid(ip) ? ipaddr.process(ip) : undefined;
}

/** The IPv4 address at which a NAT64 or 6to4 packet ends up. */
function tunnelled(address: Address): Address | undefined {
  if (address.kind() === "ipv4") return undefined;
  const bytes = address.toByteArray();
  if (address.match(NAT64)) return ipaddr.fromByteArray(bytes.slice(12));
  return address.range() === "6to4" ? ipaddr.fromByteArray(bytes.slice(2, 6)) : undefined;
}
