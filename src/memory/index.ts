export { rememberFile } from "./files.ts";
export { memoriesFor } from "./for-brief.ts";
export { findMemory, type Memory } from "./memory.ts";
export { recall } from "./recall.ts";
export { forget, recordOutcomes } from "./records.ts";
export { MAX_RULE_CHARS, MAX_RULES, remember, rulesOf } from "./rules.ts";
