import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { transform } from "lightningcss";
import { PACKAGE_ROOT } from "../base/paths.ts";

// A step of the build. A link in a chat opens in the phone's own web view, which is often years old.

const major = (version: number): number => version << 16;
const targets = { chrome: major(90), safari: major(14), firefox: major(90) };

const [assets, built] = [join(PACKAGE_ROOT, "src/web/assets"), join(PACKAGE_ROOT, "dist/styles")];
const sheets = readdirSync(assets).flatMap((name) => (name.endsWith(".css") ? join(assets, name) : []));
mkdirSync(built, { recursive: true });
for (const filename of [join(PACKAGE_ROOT, "src/playground/page/theme.css"), ...sheets])
  writeFileSync(join(built, basename(filename)), transform({ filename, code: readFileSync(filename), targets }).code);
