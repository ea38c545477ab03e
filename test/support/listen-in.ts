import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Server } from "node:net";
import type { Engine } from "../engines/engine.js";

/** A socket stays in the network where it was made, so this process can serve on one that was made in the engine's. */
export async function listenIn({ enter: [command, ...args], address }: Engine["network"]) {
  const script = `const socket = require("node:net").createServer().listen(0, process.argv[1], () => {
    process.send("ready", socket, () => process.exit());
  });`;
  const child = spawn(command!, [...args, process.execPath, "-e", script, address], { stdio: [0, 1, 2, "ipc"] });
  return (await once(child, "message"))[1] as Server;
}
