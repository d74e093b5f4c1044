import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../src/base/paths.ts";

export const PROGRAM = join(PACKAGE_ROOT, "dist/src/cli/main.js");
export type Env = Record<string, string> & { LARKCREW_HOME: string };

/** Starts the built program with only the given environment, so that nothing of the developer's leaks in. */
export function launch(args: string[], env: Env, nodeFlags: string[] = []) {
  const child = spawn(process.execPath, [...nodeFlags, PROGRAM, ...args], {
    env: { PATH: process.env.PATH, ...env },
    cwd: env.LARKCREW_HOME,
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const exited = once(child, "close").then(([code]) => code as number | null);
  const signal = (name: NodeJS.Signals) => {
    child.kill(name);
    return exited;
  };
  return { child, output, exited, signal };
}

export async function runProgram(args: string[], env: Env, stdin: string | Buffer = "") {
  const { child, output, exited } = launch(args, env);
  child.stdin.on("error", () => {}).end(stdin);
  return { code: await exited, ...output };
}

/** Resolves with the server's address once it has said that it is ready. */
export async function serve(env: Env, nodeFlags: string[] = []) {
  const program = launch(["serve"], { LARKCREW_PORT: "0", ...env }, nodeFlags);
  const failed = program.exited.then(() => Promise.reject(new Error(`serve stopped: ${program.output.stderr}`)));
  await Promise.race([once(program.child.stdout, "data"), failed]);
  return { ...program, url: /http:\/\/127\.0\.0\.1:\d+/.exec(program.output.stdout)?.[0] as string };
}
