import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { transform } from "lightningcss";

// Writes dist/. Types are not checked here: that is `npm run typecheck`.

/** What starts a process or a thread. Each keeps its path under dist/, where `entryPath` finds it. */
const ENTRIES = ["src/cli/main.ts", "src/pool/worker.ts"];

const NODE: BuildOptions = { platform: "node", target: "node20.19", format: "esm", outbase: ".", outdir: "dist" };

const major = (version: number): number => version << 16;
/** A link in a chat opens in the phone's own web view, which is often years old. */
const BROWSERS = { chrome: major(90), safari: major(14), firefox: major(90) };

rmSync("dist", { recursive: true, force: true });

// Node loads a few large files faster than many small ones. Splitting keeps one copy of each module that entries share.
await build({
  ...NODE,
  // A pool process imports a job by its URL. As an entry, a job never shares a chunk with the code that starts the program.
  entryPoints: [...ENTRIES, "src/**/*.job.ts"],
  bundle: true,
  splitting: true,
  packages: "external",
  chunkNames: "chunks/[name]-[hash]",
});
chmodSync("dist/src/cli/main.js", 0o755);

// The sandbox is shown this file alone, so it can share no chunk, and its extension must say that it is a module.
await build({ ...NODE, entryPoints: ["src/crew/runners/external/stdio-bridge.mts"], outExtension: { ".js": ".mjs" } });

// Chinese PDFs need these 1.7 MB of PDF.js, whose 37 MB are otherwise not installed with the package.
cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });
// Scanners compress pages with JBIG2 and JPEG 2000, whose decoders are here.
cpSync("node_modules/pdfjs-dist/wasm", "dist/wasm", { recursive: true });

mkdirSync("dist/styles");
const sheets = readdirSync("src/web/assets").flatMap((name) => (name.endsWith(".css") ? `src/web/assets/${name}` : []));
for (const filename of ["src/playground/page/theme.css", ...sheets]) {
  const { code } = transform({ filename, code: readFileSync(filename), targets: BROWSERS });
  writeFileSync(`dist/styles/${basename(filename)}`, code);
}
