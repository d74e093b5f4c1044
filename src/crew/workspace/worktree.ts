import { existsSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import type { Site } from "../../board/tasks/tasks.ts";
import { askGit, git, gitLine } from "./git.ts";
import { INPUTS_FOLDER } from "./layout.ts";

export interface Checkout {
  repository: string;
  /** Always one that we made. It is never merged. */
  branch: string;
  base: string;
  /** The worktree's own git folder, noted before any agent could change the `.git` file that points to it. */
  gitDir?: string;
  /** Whether a parent's patch would not apply cleanly. */
  hasConflicts?: boolean;
}

/** The repository that holds this path, which need not exist yet. */
export function repositoryAt(path: string): string {
  let folder = resolve(path);
  while (!existsSync(folder)) folder = dirname(folder);
  const [top] = askGit(folder, ["rev-parse", "--show-toplevel", "HEAD"])?.split("\n") ?? [];
  if (!top) throw new Refusal("not_a_repository", { path });
  return top;
}

export function checkBranchName(name: string): void {
  if (name.startsWith("-") || askGit(".", ["check-ref-format", `refs/heads/${name}`]) === undefined) {
    throw new Refusal("usage_bad_branch", { name });
  }
}

/** A branch that already exists is someone's, so work starts from it but goes on a new one. */
export async function planCheckout(
  site: Site,
  ref: string,
  earlier: Checkout | undefined,
  patch: Buffer | undefined,
): Promise<Checkout> {
  const repository = repositoryAt(site.path);
  const tipOf = (name: string): Promise<string> =>
    gitLine(repository, ["rev-parse", "--verify", "--quiet", name]).catch(() => "");
  const wanted = site.branch ?? `wt/${ref}`;
  let branch = earlier?.branch ?? wanted;
  for (let copy = 1; !earlier && (await tipOf(`refs/heads/${branch}`)); copy++) branch = `${wanted}-${copy}`;
  const patchBase = /^base-commit: ([0-9a-f]{40,64})\n/.exec(patch?.subarray(0, 100).toString() ?? "")?.[1];
  const base =
    patchBase ??
    earlier?.base ??
    ((site.branch && (await tipOf(`refs/heads/${site.branch}`))) || (await tipOf("HEAD")));
  return { repository, branch, base, gitDir: earlier?.gitDir };
}

/** Makes the worktree afresh. A patch that does not apply is left to the agent, which is told, and has it among its inputs. */
export async function checkOut(planned: Checkout, root: string, patches: Buffer[]): Promise<Checkout> {
  removeWorktree(planned, root);
  await git(planned.repository, ["worktree", "add", "--quiet", "--force", "-B", planned.branch, root, planned.base]);
  const checkout = { ...planned, gitDir: await gitLine(root, ["rev-parse", "--absolute-git-dir"]) };
  let hasConflicts = false;
  for (const patch of patches) {
    // Three-way, because two parents' patches both hold what their common parent changed.
    await inWorktree(checkout, root, ["apply", "--3way", "--whitespace=nowarn"], patch).catch(() => {
      hasConflicts = true;
    });
  }
  return { ...checkout, hasConflicts };
}

export function removeWorktree({ gitDir }: Checkout, root: string): void {
  rmSync(root, { recursive: true, force: true });
  if (gitDir) rmSync(gitDir, { recursive: true, force: true });
}

/** Puts the worktree's state on its branch as one commit over the base, and returns the patch, if there is any. */
export async function commitChanges(checkout: Checkout, root: string, message: string): Promise<Buffer | undefined> {
  const run = (args: string[], input?: string): Promise<Buffer> => inWorktree(checkout, root, args, input);
  await run(
    ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
    (await changedPaths(checkout, root)).join("\0"),
  );
  const tree = (await run(["write-tree"])).toString().trim();
  const diff = await run(["diff-tree", "-p", "--binary", "--no-ext-diff", "--no-textconv", checkout.base, tree]);
  const commit =
    diff.length > 0
      ? (await run(["commit-tree", "-p", checkout.base, tree], message)).toString().trim()
      : checkout.base;
  await run(["update-ref", `refs/heads/${checkout.branch}`, commit]);
  return diff.length > 0 ? Buffer.concat([Buffer.from(`base-commit: ${checkout.base}\n\n`), diff]) : undefined;
}

/** Not `git status` or `git add`: they enter a nested repository and obey its config. */
export async function changedPaths(checkout: Checkout, root: string): Promise<string[]> {
  const listed = await inWorktree(checkout, root, [
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
    `--exclude=/${INPUTS_FOLDER}`,
  ]);
  await inWorktree(checkout, root, ["update-index", "-q", "--ignore-submodules", "--refresh"]).catch(() => {});
  const changed = await inWorktree(checkout, root, ["diff-files", "-z", "--name-only", "--ignore-submodules=all"]);
  return `${changed}${listed}`.split("\0").filter((path) => path !== "" && !path.endsWith("/"));
}

function inWorktree({ gitDir }: Checkout, root: string, args: string[], input?: Buffer | string): Promise<Buffer> {
  return git(root, [`--git-dir=${gitDir}`, `--work-tree=${root}`, ...args], input);
}
