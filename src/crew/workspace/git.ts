import { execFile, spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text/shorten.ts";

const TIMEOUT_MS = 5 * 60_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

/** Git runs on the host, over files that an agent wrote, so nothing in them may make it run a program. */
const INERT = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "submodule.recurse=false",
  "core.quotePath=false",
  "commit.gpgSign=false",
];

const IDENTITY = {
  GIT_AUTHOR_NAME: "Larkcrew",
  GIT_AUTHOR_EMAIL: "",
  GIT_COMMITTER_NAME: "Larkcrew",
  GIT_COMMITTER_EMAIL: "",
};

const env = { PATH: process.env.PATH, HOME: process.env.HOME, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...IDENTITY };

/** A quick question, about a path that a person named. `undefined` if git says no. */
export function askGit(cwd: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd, env, encoding: "utf8", timeout: 2000 });
  return status === 0 ? stdout : undefined;
}

export function git(cwd: string, args: string[], input?: Buffer | string): Promise<Buffer> {
  const options = { cwd, env, encoding: "buffer", timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      [...INERT.flatMap((setting) => ["-c", setting]), ...args],
      options,
      (error, stdout, stderr) => {
        if (error) reject(new Refusal("git_failed", { error: oneLine(stderr.toString() || error.message, 300) }));
        else resolve(stdout);
      },
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function gitLine(cwd: string, args: string[]): Promise<string> {
  return (await git(cwd, args)).toString().trim();
}
