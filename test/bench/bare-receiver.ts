import { createDecipheriv, createHash } from "node:crypto";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import Sqlite from "better-sqlite3";
import { Hono } from "hono";

// The baseline: a program that verifies, decrypts and group-commits each event, and does nothing with it.

const [path = "", key = ""] = process.argv.slice(2);
const db = new Sqlite(path);
db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE inbox (key TEXT UNIQUE, event TEXT)");
const insert = db.prepare("INSERT OR IGNORE INTO inbox VALUES (?, ?)");
const aesKey = createHash("sha256").update(key).digest();
let waiting: { id: string; event: string; resolve: () => void }[] = [];
const insertAll = db.transaction((batch: typeof waiting) => {
  for (const { id, event } of batch) insert.run(id, event);
});

function commit() {
  const batch = waiting;
  waiting = [];
  insertAll(batch);
  for (const { resolve } of batch) resolve();
}

const app = new Hono().post("/feishu/webhook", async (c) => {
  const body = await c.req.text();
  const signed = `${c.req.header("x-lark-request-timestamp")}${c.req.header("x-lark-request-nonce")}${key}${body}`;
  if (createHash("sha256").update(signed).digest("hex") !== c.req.header("x-lark-signature")) return c.json({}, 401);
  const bytes = Buffer.from(JSON.parse(body).encrypt, "base64");
  const decipher = createDecipheriv("aes-256-cbc", aesKey, bytes.subarray(0, 16));
  const event = Buffer.concat([decipher.update(bytes.subarray(16)), decipher.final()]).toString();
  const id = JSON.parse(event).event.message.message_id;
  await new Promise<void>((resolve) => waiting.push({ id, event, resolve }) === 1 && setImmediate(commit));
  return c.json({});
});
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 }, ({ port }: AddressInfo) =>
  console.log(`http://127.0.0.1:${port}`),
);
