import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startOf } from "../../src/crew/runners/external/processes.ts";
import { needs } from "../support/needs.ts";
import { convert } from "./convert.job.ts";

const CALLER = { chat: null };
const node = (script: string, confinement) => ({
  program: process.execPath,
  args: ["-e", script],
  files: {},
  confinement,
});

function hostFile() {
  const folder = mkdtempSync(join(tmpdir(), "converter-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "file");
}

test.for([
  ["bubblewrap", { network: false, hostFile: false }],
  ["namespace", { network: false, hostFile: true }],
  ["proxy", { network: true, hostFile: true }],
] as const)(
  "under %s a converter has its files and profile, and reaches %j",
  async ([confinement, reached], context) => {
    if (confinement !== "proxy") needs(context, "bubblewrap");
    const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await expect.poll(() => server.listening).toBe(true);
    const outside = hostFile();
    writeFileSync(outside, "");
    const script = `
    fs.writeFileSync("out.txt", fs.readFileSync("in.txt") + fs.readFileSync(os.homedir() + "/.config/a", "utf8"));
    fs.symlinkSync(${JSON.stringify(outside)}, "link");
    const answers = (url) => new Promise((done) => http.get(url, () => done(true)).on("error", () => done(false)));
    Promise.all([answers("http://127.0.0.1:${(server.address() as { port: number }).port}"), answers(process.env.https_proxy)])
      .then(([network, proxy]) => console.log(JSON.stringify({ network, proxy, hostFile: fs.existsSync(${JSON.stringify(outside)}) })))
      .then(() => process.exit());`;
    const given = { files: { "in.txt": Buffer.from("甲") }, profile: { ".config/a": "乙" } };
    const { files, stdout } = await convert({ ...node(script, confinement), ...given }, CALLER);
    expect(files).toEqual({ "out.txt": Buffer.from("甲乙") });
    expect(JSON.parse(stdout)).toEqual({ ...reached, proxy: false });
  },
);

test("a converter that is missing or fails is named", async () => {
  const missing = convert({ program: "no-such-converter", args: [], files: {} }, CALLER);
  await expect(missing).rejects.toMatchObject({ code: "converter_missing" });
  await expect(convert(node('console.error("bad page"); process.exit(3)', undefined), CALLER)).rejects.toMatchObject({
    code: "converter_failed",
    details: { code: 3, output: "bad page" },
  });
});

test.for(["cancelled", "over its memory"])("a converter dies with a job that is %s", async (why, context) => {
  if (process.platform !== "linux") context.skip("only Linux shows a converter's memory");
  const [flag, stop] = [hostFile(), new AbortController()];
  const hoard = why === "cancelled" ? "" : "globalThis.kept = Buffer.alloc(500 * 2 ** 20, 1);";
  const script = `fs.writeFileSync(${JSON.stringify(flag)}, String(process.pid)); ${hoard} setTimeout(() => {}, 50_000)`;
  const job = convert(node(script, "proxy"), { ...CALLER, megabytes: 450, signal: stop.signal }).catch(
    (error) => error,
  );
  await expect.poll(() => existsSync(flag) && readFileSync(flag, "utf8")).toMatch(/\d/);
  if (why === "cancelled") stop.abort(new Error("cancelled"));
  expect((await job).message).toBe(why === "cancelled" ? why : "job_too_large");
  await expect.poll(() => startOf(Number(readFileSync(flag, "utf8")))).toBeUndefined();
});
