import { once } from "node:events";
import { CLI } from "../support/kandev.js";
import { createMachine } from "../support/machine.js";
import { node24 } from "../support/real-agent-machine.js";
import { type Command, compare, residentMegabytes, start, type Table } from "./measure.js";

const TRIPS = 5000;
const message = (bytes: number) =>
  Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "echo", params: { text: "x".repeat(bytes) } })}\n`);

/** `cat` is the agent, so every message passes the relay in both directions. */
export async function relay(): Promise<Record<string, Table>> {
  await using machine = await createMachine();
  machine.addDescriptor({ id: "echo", name: "Echo", native: { command: "cat", acp: [] } });
  const where = { env: machine.env, cwd: machine.workspace };
  const ours = { argv: [node24(), CLI, "agent", "run", "echo"], ...where };
  const trips = await compare({ direct: () => roundTrip({ argv: ["cat"], ...where }), relayed: () => roundTrip(ours) });
  const { megabytesPerSecond, memory } = await flood(ours);
  const rows = [
    ["Round trip without the relay, ms", trips.direct!],
    ["Round trip through the relay, ms", trips.relayed!],
    ["Throughput in 64 KB messages, MB/s each way", megabytesPerSecond.toFixed(0)],
    ["Resident MB after 0.25, 0.5, 0.75 and 1 GB", memory.map((size) => size.toFixed(0)).join(", ")],
  ];
  return { relay: { columns: ["Measure", "Result"], rows } };
}

async function roundTrip(command: Command) {
  const { child, exited } = start(command);
  const line = message(200);
  let started = 0;
  for (let trip = -500; trip < TRIPS; trip++) {
    if (trip === 0) started = performance.now();
    child.stdin.write(line);
    await once(child.stdout, "data");
  }
  const each = (performance.now() - started) / TRIPS;
  child.stdin.end();
  await exited;
  return each;
}

async function flood(command: Command) {
  const { child, exited } = start(command);
  const line = message(64_000);
  const memory: number[] = [];
  let received = 0;
  const done = new Promise<void>((resolve) => {
    child.stdout.on("data", (chunk) => {
      received += chunk.length;
      if (received >= (memory.length + 1) * 250e6) memory.push(residentMegabytes(child.pid!));
      if (received >= 1e9) resolve();
    });
  });
  const started = performance.now();
  for (let sent = 0; sent < 1e9; sent += line.length) if (!child.stdin.write(line)) await once(child.stdin, "drain");
  await done;
  const megabytesPerSecond = 1e6 / (performance.now() - started);
  child.stdin.end();
  await exited;
  return { megabytesPerSecond, memory };
}
