import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, relative } from "node:path";
import type * as Yaml from "yaml";
import { isWithin, shipped } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { decodeText, readText } from "../base/text/decode.ts";
import { nearest } from "../base/text/nearest.ts";
import { errorText, oneLine } from "../base/text/shorten.ts";

// AgentSkills packs and AGENTS.md, read afresh for each run.

export interface Skill {
  name: string;
  description: string;
  body: string;
  folder: string;
  /** A nested skill may read its pack's other folders, as in `../shared/`, and nothing beyond. */
  pack: string;
}

export interface Guidance {
  skills: Skill[];
  /** Each AGENTS.md, the project's last. */
  rules: string[];
  warnings: { path: string; problem: string }[];
}

const DEEPEST_SKILL = 3;
const VALID_NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;

/** `project` is a task's own folder or repository, and wins a clash of names, as the home does over what ships. Links out of it are not followed. */
export function loadGuidance(workspace: string, project?: string): Guidance {
  const guidance: Guidance = { skills: [], rules: [], warnings: [] };
  const { warnings } = guidance;
  const skills = new Map<string, Skill>();
  for (const folder of foldersIn(shipped("skills"), warnings)) {
    const skill = readSkill(folder, folder, warnings);
    if (skill) skills.set(skill.name, skill);
  }
  for (const root of [workspace, ...(project ? [project] : [])].filter(existsSync)) {
    const isOurs = (path: string): boolean =>
      existsSync(path) && (root === workspace || isWithin(realpathSync(root), realpathSync(path)));
    const rules = join(root, "AGENTS.md");
    if (isOurs(rules) && statSync(rules).isFile()) {
      const text = orWarning(rules, warnings, () => readText(rules));
      if (text !== undefined) guidance.rules.push(text);
    }
    for (const pack of foldersIn(join(root, ".agents", "skills"), warnings).filter(isOurs)) {
      for (const folder of skillFolders(pack, 1, warnings).filter((one) => isOurs(join(one, "SKILL.md")))) {
        const skill = readSkill(folder, pack, warnings);
        if (skill) skills.set(skill.name, skill);
      }
    }
  }
  return { ...guidance, skills: [...skills.values()] };
}

export function skillNamed(skills: Skill[], name: string): Skill {
  const skill = skills.find((known) => known.name === name);
  if (skill) return skill;
  throw new Refusal(skills.length > 0 ? "unknown_skill" : "no_skills", {
    name,
    nearest: nearest(
      name,
      skills.map((known) => known.name),
    ),
  });
}

/** A file's text, or a folder's listing, by its path from the skill's own folder. */
export function readSkillFile({ folder, pack }: Skill, path: string): string {
  const wanted = join(folder, path);
  if (!existsSync(wanted) || !isWithin(realpathSync(pack), realpathSync(wanted)))
    throw new Refusal("not_in_skill", { path });
  if (statSync(wanted).isFile()) return decodeText(readFileSync(wanted), path);
  const files = readdirSync(wanted, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => relative(folder, join(entry.parentPath, entry.name))).join("\n");
}

/** One link that leads nowhere, or one folder that cannot be read, must not fail every run. */
function orWarning<Result>(path: string, warnings: Guidance["warnings"], read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    warnings.push({ path, problem: errorText(error).split("\n", 1)[0] ?? "" });
    return undefined;
  }
}

function foldersIn(path: string, warnings: Guidance["warnings"]): string[] {
  const names = existsSync(path) ? (orWarning(path, warnings, () => readdirSync(path)) ?? []) : [];
  return names
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .sort()
    .map((name) => join(path, name))
    .filter((one) => orWarning(one, warnings, () => statSync(one).isDirectory()));
}

function skillFolders(folder: string, depth: number, warnings: Guidance["warnings"]): string[] {
  const inner = depth < DEEPEST_SKILL ? foldersIn(folder, warnings) : [];
  return [folder, ...inner.flatMap((one) => skillFolders(one, depth + 1, warnings))];
}

function readSkill(folder: string, pack: string, warnings: Guidance["warnings"]): Skill | undefined {
  const path = join(folder, "SKILL.md");
  return orWarning(path, warnings, () => {
    if (!statSync(path).isFile()) throw new Error("not a file");
    const { front, body } = parseSkill(path);
    const { name = basename(folder), description } = front ?? {};
    if (typeof description !== "string" || description.trim() === "")
      throw new Error("no description in its front matter");
    if (!VALID_NAME.test(String(name)))
      warnings.push({ path, problem: "its name should be lower-case letters, digits and hyphens" });
    return { name: String(name), description: oneLine(description, 1024), body, folder, pack };
  });
}

/** By path. Decoding and parsing every skill for every run would delay each hand-off. */
const parsed = new Map<string, { bytes: Buffer; front: Record<string, unknown> | null; body: string }>();
const MOST_KEPT = 200;

function parseSkill(path: string): { front: Record<string, unknown> | null; body: string } {
  const [bytes, known] = [readFileSync(path), parsed.get(path)];
  if (known?.bytes.equals(bytes)) return known;
  const text = readText(path);
  const [head = "", yaml = ""] = /^---[ \t]*\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/.exec(text) ?? [];
  const skill = { bytes, front: parseLeniently(yaml), body: text.slice(head.length).trim() };
  if (parsed.size >= MOST_KEPT) parsed.clear();
  parsed.set(path, skill);
  return skill;
}

/** Many packs have an unquoted colon in a description, which strict YAML refuses. */
function parseLeniently(yaml: string): Record<string, unknown> | null {
  // Loaded here, since most commands read no skill.
  const { parse } = createRequire(import.meta.url)("yaml") as typeof Yaml;
  try {
    return parse(yaml, { logLevel: "error" });
  } catch {
    const quoted = yaml.replace(
      /^([\w-]+): +([^"'[{|>\s].*: .*?)\r?$/gm,
      (_, key, value) => `${key}: ${JSON.stringify(value)}`,
    );
    return parse(quoted, { logLevel: "error" });
  }
}
