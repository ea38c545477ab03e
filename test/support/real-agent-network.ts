import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Server } from "node:net";
import { type MockModel, startMockModel } from "./mock-model.js";

export interface PrivateNetwork extends AsyncDisposable {
  /** The only thing that can be reached from inside. Its `url` means nothing outside. */
  readonly model: MockModel;
  /** Put before a command to run it inside. */
  readonly enter: readonly [string, ...string[]];
}

// A socket stays in the namespace where it was made, so this process can serve on one that was made inside.
const holder = `
  require("node:child_process").execFileSync("ip", ["link", "set", "lo", "up"]);
  const socket = require("node:net").createServer().listen(0, "127.0.0.1", () => {
    process.send("ready", socket, () => socket.close());
  });
  process.stdin.resume();
`;

/** A network namespace with loopback and a mock model, so that a real agent can reach no provider. Needs root. */
export async function openPrivateNetwork(): Promise<PrivateNetwork> {
  const child = spawn("unshare", ["--net", process.execPath, "-e", holder], {
    stdio: ["pipe", "inherit", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const [, socket] = await Promise.race([once(child, "message"), exited]);
  if (!socket) throw new Error("Could not make a network namespace: this needs root, `unshare` and `ip`");
  const model = await startMockModel(socket as Server);
  return {
    model,
    enter: ["nsenter", `--net=/proc/${child.pid}/ns/net`, "--"],
    async [Symbol.asyncDispose](): Promise<void> {
      child.kill();
      await Promise.all([exited, model[Symbol.asyncDispose]()]);
    },
  };
}
