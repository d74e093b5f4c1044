import { createContext, Script } from "node:vm";

// A page is drawn again at each change, by the process that also answers Feishu.

const call = new Script("work()");
const context = createContext({});

/** Gives up on pure work that takes too long, even in the middle of a library's regular expression. */
export function within<Result>(ms: number, work: () => Result): Result | undefined {
  context.work = work;
  try {
    return call.runInContext(context, { timeout: ms });
  } catch (error) {
    if (error instanceof RangeError || (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return;
    throw error;
  } finally {
    context.work = undefined;
  }
}

/** Remembers the results most lately used, up to a total weight. */
export function memo<Value>(capacity: number): (key: string, weight: number, make: () => Value) => Value {
  const kept = new Map<string, { value: Value; weight: number }>();
  let total = 0;
  return (key, weight, make) => {
    const entry = kept.get(key) ?? { value: make(), weight };
    if (!kept.delete(key)) total += weight;
    for (const [oldest, old] of kept) {
      if (total <= capacity) break;
      kept.delete(oldest);
      total -= old.weight;
    }
    kept.set(key, entry);
    return entry.value;
  };
}
