import { Agent } from "node:http";
import { Agent as SecureAgent } from "node:https";
import { HttpsProxyAgent } from "https-proxy-agent";
import { type ProxyRule, proxyFor } from "./rule.ts";

/** An agent for one connection to `target`. `signal` ends it at any stage, even while a proxy keeps it waiting. */
export function agentFor(rule: ProxyRule | undefined, target: string, signal: AbortSignal): Agent {
  const proxy = proxyFor(rule, target);
  const options = { keepAlive: false, signal };
  if (proxy) return new HttpsProxyAgent(proxy, options);
  return /^(https|wss):/i.test(target) ? new SecureAgent(options) : new Agent(options);
}
