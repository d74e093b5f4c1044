import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../base/paths.ts";

const { name, version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));

/** How this program introduces itself, as a server and as a client. */
export const IDENTITY: { name: string; version: string } = { name, version };
