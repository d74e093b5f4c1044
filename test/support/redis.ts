import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { REDIS } from "./needs.ts";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** A real server on loopback that saves nothing, so that it comes back empty. */
export async function startRedis() {
  const port = await freePort();
  const password = "a-queue-password";
  let child: ChildProcess | undefined;
  const redis = {
    url: `redis://:${password}@127.0.0.1:${port}`,
    password,
    async start() {
      const args = ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", "--requirepass", password];
      const server = spawn(REDIS as string, args, { stdio: ["ignore", "pipe", "ignore"] });
      child = server;
      await new Promise<void>((resolve, reject) => {
        server.stdout.on("data", (text) => String(text).includes("Ready to accept") && resolve());
        server.on("exit", () => reject(new Error("Redis stopped")));
      });
    },
    async kill() {
      if (child?.kill("SIGKILL")) await once(child, "exit");
    },
  };
  await redis.start();
  return redis;
}
