import { realpathSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Arguments } from "../base/arguments.ts";
import { expandTilde, type Home, isWithin } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { nearest } from "../base/text/nearest.ts";
import type { Site } from "../board/tasks/tasks.ts";
import { checkBranchName, repositoryAt } from "../crew/workspace/worktree.ts";
import type { VerbContext } from "./verb.ts";

/** Where `--workspace`, `--project` and `--branch` put a task; `undefined` is a scratch folder. */
export function siteFrom(context: VerbContext, args: Arguments): Site | undefined {
  const [project, workspace, branch] = [args.text("project"), args.text("workspace"), args.text("branch")];
  if (project && workspace) throw new Refusal("usage_one_of", { flags: ["--project", "--workspace"] });
  const site = project ? projectSite(context, project) : workspaceSite(context.home, workspace ?? "scratch");
  if (branch === undefined) return site;
  if (site?.kind !== "worktree") throw new Refusal("usage_branch_needs_worktree");
  checkBranchName(branch);
  return { ...site, branch };
}

/** A project that a chat may not use is refused like one that does not exist. */
function projectSite({ config, chat, home }: VerbContext, name: string): Site {
  const allowed = Object.entries(config.projects).filter(([, { chats }]) => !chat || chats.includes(chat.id));
  const project = allowed.find(([known]) => known === name)?.[1];
  const choices = allowed.map(([known]) => known);
  if (!project)
    throw new Refusal(choices.length > 0 ? "unknown_project" : "no_projects", {
      name,
      nearest: nearest(name, choices),
    });
  try {
    return { ...checkedSite(home, project.workspace, project.path), project: name };
  } catch (error) {
    // The host's paths are not for a chat to see.
    throw chat && error instanceof Refusal ? new Refusal("project_unusable", { name }) : error;
  }
}

function workspaceSite(home: Home, value: string): Site | undefined {
  if (value === "scratch") return undefined;
  const [, kind, typed] = /^(dir|worktree)(?::(.+))?$/s.exec(value) ?? [];
  const path = typed && expandTilde(typed);
  if (kind === "worktree") return checkedSite(home, kind, resolve(path ?? "."));
  if (kind === "dir" && path && isAbsolute(path)) return checkedSite(home, kind, resolve(path));
  throw new Refusal("usage_bad_workspace", { value });
}

export function checkedSite(home: Home, kind: Site["kind"], path: string): Site {
  if (kind === "worktree") return { kind, path: repositoryAt(path) };
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Refusal("no_such_folder", { path });
  // An agent there could read the keys, or approve its own work in the database.
  if (isWithin(realpathSync(path), realpathSync(home.root))) throw new Refusal("folder_holds_home", { path });
  return { kind, path };
}
