import type { Fault } from "../../src/playground/index.ts";
import type { World } from "./world.ts";

export const isSend = (name: string) => name === "send" || name === "reply";

/** Fails the next matching calls to Feishu, with one fault each. */
export function failOnce(world: World, matches: (name: string) => boolean, ...faults: Fault[]) {
  world.feishu.intercept(({ name }) => (matches(name) ? faults.shift() : undefined));
}
