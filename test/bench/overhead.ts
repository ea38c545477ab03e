import { once } from "node:events";
import { join } from "node:path";
import { builtInAgents } from "../../agents/catalog.js";
import { CLI } from "../support/kandev.js";
import { createMachine, type Machine } from "../support/machine.js";
import { put } from "../support/program.js";
import { node24 } from "../support/real-agent-machine.js";
import { compare, type Figure, finish, ROUNDS, start, type Table, time } from "./measure.js";

/** Tells this process that it has started, about a millisecond after it has. */
const INSTANT_AGENT = `#!/bin/sh\nkill -USR2 ${process.pid}\nexec cat\n`;

/** What the CLI adds to a bare `node -e 0`: before an agent starts, and for the whole of `list`. */
export async function overhead(): Promise<Record<string, Table>> {
  await using machine = await createMachine();
  await using crowded = await createMachine();
  const files = { agent: { content: INSTANT_AGENT, mode: 0o755 } };
  machine.registry.publish({ name: "@google/gemini-cli", version: "0.0.1", manifest: { bin: "agent" }, files });
  await machine.kandev.json("pin", "gemini", "0.0.1", "--no-probe");
  put(join(machine.home, ".gitconfig"), "[user]\nname = A\nemail = a@example.com\n");
  machine.addDescriptor({ id: "mine", name: "Mine", adapter: { package: "@google/gemini-cli", version: "0.0.1" } });
  put(join(machine.dir, "config/addons/extra.json"), {
    id: "extra",

    agents: ["gemini"],
    steps: [{ link: "lib" }],
    packages: [{ package: "@google/gemini-cli", version: "0.0.1" }],
    env: { EXTRA: "1" },
  });
  await machine.kandev.json("addon", "add", "gemini", "extra", "--home", "with-addon");
  for (const one of [machine, crowded]) addEveryNativeCli(one);
  for (let index = 0; index < 500; index++) {
    crowded.addDescriptor({
      id: `agent-${index}`,
      name: `Agent ${index}`,
      adapter: { package: `agent-${index}`, version: "1.0.0" },
    });
  }

  const columns: Record<string, Figure>[] = [];
  for (const node of [process.execPath, node24()]) {
    const command = (on: Machine, ...args: string[]) => ({ argv: [node, ...args], env: on.env, cwd: on.workspace });
    const whole =
      (on: Machine, ...args: string[]) =>
      () =>
        time(() => finish(command(on, ...args)));
    const untilStarted =
      (...args: string[]) =>
      async () => {
        const started = performance.now();
        const { child, exited } = start(command(machine, CLI, "agent", "run", ...args));
        await once(process, "SIGUSR2");
        const elapsed = performance.now() - started;
        child.stdin.end();
        await exited;
        return elapsed;
      };
    const contenders = {
      "`node -e 0`": whole(machine, "-e", "0"),
      "`run`, until the agent starts": untilStarted("gemini"),
      "The same for a user's descriptor": untilStarted("mine"),
      "The same in a home with an add-on": untilStarted("gemini", "--home", "with-addon"),
      "`list`, every native CLI present": whole(machine, CLI, "agent", "list"),
      "`list` with 500 more descriptors": whole(crowded, CLI, "agent", "list"),
    };
    columns.push(await compare(contenders, ROUNDS * 4));
  }
  const rows = Object.keys(columns[0]!).map((name, index) => [
    name,
    ...columns.flatMap((column) => [
      column[name]!,
      index === 0 ? "" : `+${(column[name]!.median - column["`node -e 0`"]!.median).toFixed(0)}`,
    ]),
  ]);
  return {
    overhead: {
      columns: ["Command", `Node ${process.versions.node.split(".")[0]}`, "Added", "Node 24", "Added"],
      rows,
    },
  };
}

function addEveryNativeCli({ bin }: Machine) {
  for (const { native } of builtInAgents) {
    if (!native) continue;
    const { startsWith = "", includes = "" } = native.check ?? {};
    for (const name of [native.command, ...(native.siblings ?? [])]) {
      put(join(bin, name), `#!/bin/sh\necho '${startsWith} ${native.tested ?? "99.0.0"} ${includes}'\n`);
    }
  }
}
