import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { relayCrew } from "../support/model-server.ts";
import { samplesFolder } from "../support/needs.ts";
import { runProgram } from "../support/program.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";

const stamps = (folder: string) => readdirSync(folder).map((name) => [name, statSync(join(folder, name)).mtimeMs]);

test("Hermes's own board comes over whole, starts nothing, and can be imported again", async (context) => {
  const folder = samplesFolder(context, "hermes-samples");
  const sample = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const before = stamps(folder);
  const { env, json, kanban, model } = await startShell({ script: relayCrew });
  const { stdout } = await runProgram(["import", "hermes", folder], env);
  expect(stdout).toMatch(/Imported 12 tasks[\s\S]*subscription of feishu[\s\S]*goal_mode/);
  expect(stamps(folder)).toEqual(before);

  const ours = await json("list", "--archived");
  for (const { id, status, assignee, workspace_path, ...theirs } of sample("list-archived.json")) {
    const isClosed = ["done", "archived"].includes(status);
    expect(ours.find(({ imported_id }) => imported_id === id)).toMatchObject({
      ...theirs,
      status: isClosed ? status : "triage",
      assignee: status === "review" ? "writer" : assignee,
      provider_override: null,
    });
  }
  const theirs = sample("show-reviewed.json");
  const shown = await json("show", theirs.task.id);
  expect(shown).toMatchObject({
    latest_summary: theirs.latest_summary,
    comments: theirs.comments,
    parents: ["T2"],
    children: ["T5"],
  });
  expect(shown.runs).toMatchObject(theirs.runs.map(({ id, status, ...run }) => run));
  expect(shown.events.slice(0, -1)).toMatchObject(theirs.events.map(({ run_id, ...event }) => event));
  const [attachment] = await json("attachments", "t_bf4a5067");
  expect(readFileSync(attachment.stored_path)).toEqual(readFileSync(join(folder, "attachments/t_bf4a5067/术语表.txt")));

  await kanban("dispatch");
  expect(model.requests).toEqual([]);
  await kanban("promote", "t_9b9af23c");
  await kanban("dispatch");
  expect(model.requests[0]?.brief).toMatch(/三家竞品已整理[\s\S]*竞品.md/);

  const again = JSON.parse((await runProgram(["import", "hermes", join(folder, "kanban.db"), "--json"], env)).stdout);
  expect(again).toMatchObject({ imported: [], already_imported: 12 });
  expect((await json("show", "t_9b9af23c")).task.status).toBe("done");
});

test("a live, older and untidy board is read with its WAL, and whatever is left out is listed", async () => {
  const folder = writeFiles(tempFolder(), { "private.txt": "not an attachment" });
  const db = new Sqlite(join(folder, "kanban.db"));
  onTestFinished(() => void db.close());
  db.pragma("journal_mode = WAL");
  db.exec(`
    CREATE TABLE tasks (id, title, status, assignee, novelty);
    CREATE TABLE task_links (parent_id, child_id);
    CREATE TABLE task_comments (task_id, body);
    CREATE TABLE task_attachments (task_id, filename, stored_path);
    INSERT INTO tasks VALUES ('t_0000000a', '甲', 'ready', 'default', 1), ('t_0000000b', '', 'pondering', NULL, 2);
    INSERT INTO task_links VALUES ('t_0000000a', 't_0000000b'), ('t_0000000b', 't_0000000a'), ('t_gone', 't_0000000b');
    INSERT INTO task_comments VALUES ('t_gone', 'x');
    INSERT INTO task_attachments VALUES ('t_0000000a', 'a.txt', '${folder}/private.txt');`);
  const { env, json } = await startShell();
  const report = async () => JSON.parse((await runProgram(["import", "hermes", folder, "--json"], env)).stdout);
  expect((await report()).left_out.map(({ reason }) => reason)).toEqual(
    [/Cannot read .*attachments/, /no role default/, /link from t_0000000b/, /link from t_gone/, /1 rows belong/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
  db.exec(
    "INSERT INTO tasks VALUES ('t_0000000c', '丙', 'todo', 'writer', 3); INSERT INTO task_links VALUES ('t_0000000a', 't_0000000c')",
  );
  expect((await report()).imported).toMatchObject([{ from: "t_0000000c", id: "T3" }]);
  expect((await json("show", "T1")).children).toEqual(["T2", "T3"]);
  expect(await runProgram(["import", "hermes", join(folder, "private.txt")], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not a Hermes board"),
  });
});

test("an open task's folder, skills and provider are checked as on create, and it can still be run", async () => {
  const { env, home, json, kanban, statuses } = await startShell({ script: relayCrew });
  const folder = tempFolder();
  const db = new Sqlite(join(folder, "kanban.db"));
  db.exec("CREATE TABLE tasks (id, title, assignee, workspace_kind, workspace_path, skills, provider_override)");
  const insert = db.prepare("INSERT INTO tasks VALUES (?, '甲', 'writer', 'dir', ?, ?, ?)");
  insert.run("t_0000000a", home, '["pdf"]', "nous");
  insert.run("t_0000000b", join(folder, "gone"), null, null);
  db.close();
  const { left_out } = JSON.parse((await runProgram(["import", "hermes", folder, "--json"], env)).stdout);
  expect(left_out.map(({ reason }) => reason)).toEqual(
    ["pdf", home, "provider_override=nous", "gone"].map((words) => expect.stringContaining(words)),
  );
  expect((await json("list")).map(({ workspace_kind }) => workspace_kind)).toEqual(["scratch", "dir"]);
  await kanban("promote", "t_0000000a");
  await kanban("dispatch");
  expect(await statuses()).toEqual(["done", "triage"]);
});
