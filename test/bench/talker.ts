import { setTimeout as sleep } from "node:timers/promises";
import { flood, sealed } from "./load.ts";

// A chat that speaks every 50 ms, and reports how long each acknowledgement took. It has a process of its own,
// because the stand-in Feishu blocks the benchmark's while it reads a large upload.

const { url, credentials, chatId } = JSON.parse(process.argv[2] ?? "");
while (process.connected) {
  const [{ times }] = await Promise.all([flood(url, [sealed({ credentials }, "早上好", chatId)], 1, 60), sleep(50)]);
  process.send?.(times[0]);
}
