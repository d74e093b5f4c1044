import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { transform } from "lightningcss";
import { build, type InputOptions } from "rolldown";

// Writes dist/. Types are not checked here: that is `npm run typecheck`.

/** What starts a process or a thread. Each keeps its path under dist/, where `entryPath` finds it. */
const ENTRIES = ["src/cli/main.ts", "src/pool/worker.ts"];

const NODE: InputOptions = { platform: "node", external: /^[^./]/, transform: { target: "node20.19" } };

const major = (version: number): number => version << 16;
/** A link in a chat opens in the phone's own web view, which is often years old. */
const BROWSERS = { chrome: major(90), safari: major(14), firefox: major(90) };

rmSync("dist", { recursive: true, force: true });

// A pool process imports a job by its URL. As an entry, a job never shares a chunk with the code that starts the program.
const jobs = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".job.ts"));
const entries = [...ENTRIES, ...jobs.map((path) => `src/${path}`)];

await build({
  ...NODE,
  input: Object.fromEntries(entries.map((path) => [path.replace(/\.ts$/, ""), path])),
  output: {
    dir: "dist",
    chunkFileNames: "chunks/[name]-[hash].js",
    // Node loads a few large files faster than many small ones. A group is one file, with all that it imports.
    codeSplitting: {
      groups: [
        { name: "core", test: /src.(runtime|pool.job)\.ts$/, priority: 1 },
        { name: "verbs", test: /src.verbs.index\.ts$/ },
      ],
    },
  },
});
chmodSync("dist/src/cli/main.js", 0o755);

// The sandbox is shown this file alone, so it can share no chunk, and its extension must say that it is a module.
const BRIDGE = "src/crew/runners/external/stdio-bridge";
await build({ ...NODE, input: `${BRIDGE}.mts`, output: { file: `dist/${BRIDGE}.mjs` } });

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
