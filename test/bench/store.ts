import { execFileSync } from "node:child_process";
import { rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { createMachine } from "../support/machine.js";
import { withRealRegistry } from "../support/real-agent-machine.js";
import { compare, type Table, time } from "./measure.js";
import { adapterOf, chosen } from "./peers.js";

/** Real adapters, through the CLI. No agent is run, and only an install can reach a registry. */
export async function store(): Promise<Record<string, Table>> {
  const rows: Table["rows"] = [];
  for (const id of chosen(["claude-acp", "codex-acp", "gemini", "pi-acp"])) rows.push(await verifyAndRepair(id));
  return {
    store: { columns: ["Agent", "MB", "Cold install", "Offline repair", "Verify", "Verify, MB/s"], rows },
    rollback: {
      columns: ["Measure", "Result"],
      rows: [["Rollback of `claude-acp` to a kept version, ms", await rollback()]],
    },
  };
}

async function verifyAndRepair(id: string) {
  console.error(`store: ${id}`);
  await using machine = await createMachine();
  const { path } = await withRealRegistry(machine).json("install", id);
  const megabytes = Number.parseInt(execFileSync("du", ["-sb", path], { encoding: "utf8" }), 10) / 1e6;
  const settled = (action: () => Promise<unknown>) => {
    execFileSync("sync");
    return time(action);
  };
  const { install, repair, verify } = await compare(
    {
      install: () => {
        rmSync(join(machine.dir, "data"), { recursive: true });
        return settled(() => withRealRegistry(machine).json("install", id));
      },
      repair: async () => {
        const { adapter } = await machine.kandev.json("show", id);
        truncateSync(join(adapter.path, "node_modules", adapterOf(id).name, "package.json"));
        return settled(() => machine.kandev.json("repair", id, "--offline"));
      },
      verify: () => settled(() => machine.kandev.json("verify", id)),
    },
    3,
  );
  return [id, megabytes.toFixed(0), install!, repair!, verify!, ((megabytes / verify!.median) * 1000).toFixed(0)];
}

async function rollback() {
  await using machine = await createMachine();
  for (const version of ["0.101.0", "latest"])
    await withRealRegistry(machine).json("pin", "claude", version, "--no-probe");
  const once = () => time(() => machine.kandev.json("rollback", "claude", "--offline", "--no-probe"));
  return (await compare({ once })).once!;
}
