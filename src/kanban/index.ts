import { readVerbs } from "./read.ts";
import type { Verb } from "./verb.ts";

export const verbs: Verb[] = [...readVerbs];
