import { parse } from "node:path";
import { z } from "zod";
import { definitionFiles, type Home, shipped } from "../base/paths.ts";
import { LANGUAGES, type Locale } from "../base/text/locale.ts";
import { parentsFirst } from "../board/plans/plans.ts";
import { type Flow, overlaid } from "./flows.ts";
import type { Roles } from "./roles.ts";
import { fix } from "./schema.ts";
import { checkSettings, inFile, parseMapping, readTextFile } from "./yaml-file.ts";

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
  const flows = [...paths].map(([id, path]) => {
    const keysUnder = (keys: PropertyKey[]): string[] => Object.keys((keys.length > 0 ? stepSchema : flowSchema).shape);
    const flow = checkSettings(flowSchema, parseMapping(readTextFile(path), path), {
      locale,
      whereSet: () => path,
      keysUnder,
    });
    const tasks = inFile(path, locale, () =>
      parentsFirst(flow.tasks).map((step) => ({ ...step, assignee: roles.worker(step.assignee).id })),
    );
    return { ...flow, id, tasks };
  });
  const isShipped = ({ id }: Flow): boolean => paths.get(id) === shipped("flows", `${id}.yaml`);
  return overlaid(
    flows.filter(isShipped),
    flows.filter((flow) => !isShipped(flow)),
  );
}
