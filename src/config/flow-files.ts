import { parse } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { definitionFiles, type Home, shipped } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { LANGUAGES, type Language, type Locale } from "../base/text/locale.ts";
import { parentsFirst } from "../board/plans/plans.ts";
import { type Flow, inLanguage, overlaid } from "./flows.ts";
import type { Roles } from "./roles.ts";
import { fix } from "./schema.ts";
import { checkSettings, inFile, isMapping, parseMapping, readTextFile } from "./yaml-file.ts";

const text = z.string(fix("fix.text")).min(1, fix("fix.text"));
const texts = z.array(text, fix("fix.text_list")).default([]);
const wording = z.union([text, z.partialRecord(z.enum(LANGUAGES), text)], fix("fix.wording"));

const stepSchema = z.strictObject(
  {
    key: text,
    assignee: text,
    title: wording,
    body: wording.optional(),
    acceptance: wording.optional(),
    parents: texts,
    skills: texts,
    verify: text.optional(),
    priority: z.int(fix("fix.integer")).optional(),
    review: z.boolean(fix("fix.boolean")).default(false),
    carry: z.boolean(fix("fix.boolean")).default(false),
  },
  fix("fix.section"),
);

const flowSchema = z.strictObject({
  names: texts,
  description: wording.optional(),
  goal: wording.optional(),
  inputs: texts,
  tasks: z.array(stepSchema, fix("fix.steps")),
});

/** A user's file replaces the shipped flow of the same name. */
export function loadFlows(home: Home, roles: Roles, locale: Locale): Flow[] {
  const paths = new Map(definitionFiles(home, "flows").map((path) => [parse(path).name.toLowerCase(), path]));
  const flows = [...paths].map(([id, path]) => ({ ...readFlow(readTextFile(path), path, roles, locale), id }));
  const isShipped = ({ id }: Flow): boolean => paths.get(id) === shipped("flows", `${id}.yaml`);
  return overlaid(
    flows.filter(isShipped),
    flows.filter((flow) => !isShipped(flow)),
  );
}

function readFlow(text: string, where: string, roles: Roles, locale: Locale): Omit<Flow, "id"> {
  const keysUnder = (keys: PropertyKey[]): string[] => Object.keys((keys.length > 0 ? stepSchema : flowSchema).shape);
  const flow = checkSettings(flowSchema, parseMapping(text, where), { locale, whereSet: () => where, keysUnder });
  const tasks = inFile(where, locale, () =>
    parentsFirst(flow.tasks).map((step) => ({ ...step, assignee: roles.worker(step.assignee).id })),
  );
  return { ...flow, tasks };
}

export function readChatFlow(text: string, name: string, roles: Roles, locale: Locale): Omit<Flow, "id"> {
  const flow = readFlow(text, name, roles, locale);
  if (flow.tasks.some(({ verify }) => verify)) throw new Refusal("flow_runs_command");
  return flow;
}

/** In one language, and without what a file may leave out. A `verify` command is the host's business. */
export function flowFileOf({ id: _, ...flow }: Flow, language: Language): string {
  const plain = (key: string, value: unknown): unknown => {
    if (key === "verify" || value === false || (Array.isArray(value) && value.length === 0)) return undefined;
    return isMapping(value) && LANGUAGES.some((one) => one in value) ? inLanguage(value, language) : value;
  };
  return stringify(flow, plain, { lineWidth: 0, aliasDuplicateObjects: false }).trim();
}
