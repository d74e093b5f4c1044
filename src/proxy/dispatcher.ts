import { type Dispatcher, errors, Pool, ProxyAgent } from "undici";
import { authorizationOf, type ProxyRule, proxyFor } from "./rule.ts";

const shared = new Map<string, Dispatcher>();

/** What undici needs to reach `target` through its proxy, or `undefined` if it has none. */
export function dispatcherFor(rule: ProxyRule | undefined, target: string): Dispatcher | undefined {
  const proxy = proxyFor(rule, target);
  if (!proxy) return undefined;
  if (!shared.has(proxy.href)) shared.set(proxy.href, tunnelThrough(proxy));
  return shared.get(proxy.href);
}

/** Given `authority`, an address and a port, it asks the proxy for that, whatever name the request carries. */
export function tunnelThrough(proxy: URL, authority?: string): Dispatcher {
  const clientFactory = (origin: URL, options: object): Dispatcher => {
    const pool = new Pool(origin, options);
    const open = pool.connect.bind(pool);
    const connect = (request: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> => {
      const pinned = authority && { path: authority, headers: { ...request.headers, host: authority } };
      return open({ ...request, ...pinned }).catch((error: unknown) => {
        // After its own socket error, undici would connect again at once and without end.
        throw error instanceof errors.SocketError ? new Error("the proxy closed the connection") : error;
      });
    };
    return Object.assign(pool, { connect });
  };
  return new ProxyAgent({ uri: proxy.origin, token: authorizationOf(proxy), clientFactory });
}
