import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createCipheriv, createHash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import type { Playground } from "../../src/playground/index.ts";

/** A whole HTTP request with one message from Feishu, made ahead so that sending it costs next to nothing. */
export function sealed(
  { credentials, feishu }: Pick<Playground, "credentials"> & Partial<Playground>,
  text: string,
  chatId: string,
): Buffer {
  const id = () => randomUUID().replaceAll("-", "");
  const isToBot = text.startsWith("@_user_1");
  const envelope = {
    schema: "2.0",
    header: {
      event_id: id(),
      event_type: "im.message.receive_v1",
      token: credentials.verificationToken,
      app_id: credentials.appId,
      tenant_key: "t",
    },
    event: {
      // A new person each time, so that nobody reaches their limit of commands.
      sender: { sender_id: { open_id: `ou_${id()}` }, sender_type: "user", tenant_key: "t" },
      message: {
        message_id: `om_${id()}`,
        chat_id: chatId,
        chat_type: "group",
        create_time: String(Date.now()),
        message_type: "text",
        content: JSON.stringify({ text }),
        mentions: isToBot
          ? [{ key: "@_user_1", id: { open_id: feishu?.bot.openId }, name: feishu?.bot.name }]
          : undefined,
      },
    },
  };
  const iv = randomBytes(16);
  const cipher = createCipheriv("aes-256-cbc", createHash("sha256").update(credentials.encryptKey).digest(), iv);
  const body = JSON.stringify({
    encrypt: Buffer.concat([iv, cipher.update(JSON.stringify(envelope)), cipher.final()]).toString("base64"),
  });
  const signature = createHash("sha256").update(`1n${credentials.encryptKey}${body}`).digest("hex");
  const headers = [
    "Host: bench",
    "X-Lark-Request-Timestamp: 1",
    "X-Lark-Request-Nonce: n",
    `X-Lark-Signature: ${signature}`,
    `Content-Length: ${body.length}`,
  ];
  return Buffer.from(`POST /feishu/webhook HTTP/1.1\r\n${headers.join("\r\n")}\r\n\r\n${body}`);
}

/** Each connection sends its next request as soon as the last is answered, until the time or the requests run out. */
export async function flood(url: string, requests: Buffer[], connections: number, seconds: number) {
  const times: number[] = [];
  const start = performance.now();
  const work = async () => {
    const socket = connect(Number(new URL(url).port), "127.0.0.1").setNoDelay();
    for (let next = requests.pop(); next && performance.now() - start < seconds * 1000; next = requests.pop()) {
      const sentAt = performance.now();
      socket.write(next);
      let answer = "";
      while (!answer.includes("}")) answer += (await once(socket, "data"))[0];
      assert(answer.startsWith("HTTP/1.1 200"), answer);
      times.push(performance.now() - sentAt);
    }
    socket.destroy();
  };
  await Promise.all(Array.from({ length: connections }, work));
  return { times, perSecond: times.length / ((performance.now() - start) / 1000) };
}

export async function withBareReceiver<Result>(folder: string, key: string, work: (url: string) => Promise<Result>) {
  const database = join(mkdtempSync(join(folder, "bare-")), "bare.db");
  const child = spawn(process.execPath, [
    "--import",
    "tsx",
    join(import.meta.dirname, "bare-receiver.ts"),
    database,
    key,
  ]);
  try {
    return await work(String((await once(child.stdout, "data"))[0]).trim());
  } finally {
    child.kill("SIGKILL");
  }
}

/** From `/proc`, so on Linux only. */
export function usageOf(pid: number) {
  const megabytes = (name: string) =>
    Number(new RegExp(`${name}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
  const threads = readdirSync(`/proc/${pid}/task`).map((id) =>
    readFileSync(`/proc/${pid}/task/${id}/schedstat`, "utf8"),
  );
  return {
    rss: megabytes("VmRSS"),
    peakRss: megabytes("VmHWM"),
    cpuMs: threads.reduce((sum, line) => sum + Number.parseInt(line, 10) / 1e6, 0),
    handles: readdirSync(`/proc/${pid}/fd`).length,
  };
}
