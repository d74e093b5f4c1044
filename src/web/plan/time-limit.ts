import { createContext, Script } from "node:vm";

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
