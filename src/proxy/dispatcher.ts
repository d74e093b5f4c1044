import { type Dispatcher, Pool, ProxyAgent } from "undici";
import { authorizationOf, type ProxyRule, proxyFor } from "./rule.ts";

const shared = new Map<string, Dispatcher>();

/** What undici needs to reach `target` through its proxy, or `undefined` if it has none. */
export function dispatcherFor(rule: ProxyRule | undefined, target: string): Dispatcher | undefined {
  const proxy = proxyFor(rule, target);
  if (!proxy) return undefined;
  if (!shared.has(proxy.href)) shared.set(proxy.href, new ProxyAgent(optionsFor(proxy)));
  return shared.get(proxy.href);
}

/** Asks the proxy for `authority`, an address and a port, whatever name the request and its certificate carry. */
export function pinnedDispatcher(proxy: URL, authority: string): Dispatcher {
  return new ProxyAgent({
    ...optionsFor(proxy),
    clientFactory: (origin, options) =>
      new Pool(origin, options).compose(
        (dispatch) => (request, handler) =>
          dispatch({ ...request, path: authority, headers: { ...request.headers, host: authority } }, handler),
      ),
  });
}

function optionsFor(proxy: URL): ProxyAgent.Options {
  return { uri: proxy.origin, token: authorizationOf(proxy) };
}
