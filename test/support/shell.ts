import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { type Script, startModelServer } from "./model-server.ts";
import { type Env, runProgram } from "./program.ts";
import { tempFolder } from "./temp.ts";
import { filesUnder } from "./world.ts";

export function writeFiles(root: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export function git(cwd: string, ...args: string[]) {
  return execFileSync("git", ["-c", "user.name=test", "-c", "user.email=", ...args], { cwd, encoding: "utf8" }).trim();
}

export function makeRepository(files: Record<string, string>) {
  const root = writeFiles(tempFolder(), files);
  git(root, "init", "--quiet", "--initial-branch=main");
  git(root, "add", ".");
  git(root, "commit", "--quiet", "--message=Start");
  return root;
}

/** An English-speaking home with no Feishu and no server, used from a shell. */
export async function startShell({ script, config = {} }: { script?: Script; config?: object } = {}) {
  const home = writeFiles(tempFolder(), { "config.yaml": stringify({ language: "en", ...config }) });
  const model = await startModelServer(script);
  onTestFinished(model.close);
  const env: Env = { LARKCREW_HOME: home, LARKCREW_MODEL_URL: model.url, LARKCREW_MODEL: "scripted" };
  const attempt = (...args: string[]) => runProgram(["kanban", ...args], env);
  const kanban = async (...args: string[]) => {
    const result = await attempt(...args);
    expect(result.code, result.stderr).toBe(0);
    return result.stdout;
  };
  const json = async (...args: string[]) => JSON.parse(await kanban(...args, "--json"));
  return {
    home,
    env,
    model,
    attempt,
    kanban,
    json,
    statuses: async () => (await json("list", "--archived", "--sort", "created")).map(({ status }) => status),
    /** The archive, with today's date taken out of its paths. */
    archived: () => {
      const files = Object.entries(filesUnder(join(home, "workspace/files")));
      return Object.fromEntries(files.map(([path, text]) => [path.replace(/\d{4}-\d\d-\d\d/, "DATE"), text]));
    },
  };
}
