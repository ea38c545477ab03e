import { chmodSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Engine, launchFlags, provided } from "../engines/engine.js";
import { kubernetesEngine } from "../engines/kubernetes.js";
import { sshEngine } from "../engines/ssh.js";
import { dockerEngine, localEngine, podmanEngine, sandboxEngine } from "../engines/this-machine.js";
import { writeFakeAgent } from "../support/fake-agent.js";
import { CLI } from "../support/kandev.js";
import { createMachine } from "../support/machine.js";
import { withRealRegistry } from "../support/real-agent-machine.js";
import { compare, type Figure, ROUNDS, shakeHands, type Table, time, timeAgent } from "./measure.js";
import { startMirror } from "./mirror.js";
import { adapterOf, chosen } from "./peers.js";

/** Needs the engines of test/engines/with-engines.sh. */
export async function executors(): Promise<Record<string, Table>> {
  const rows: Table["rows"] = [];
  for (const engine of [localEngine, sandboxEngine, dockerEngine, podmanEngine, sshEngine, kubernetesEngine])
    rows.push(await raceEngine(engine()));
  return {
    executors: { columns: ["Executor", "Bare command", "Library", "Added", "CLI", "Added"], rows },
    "container-npx": { columns: ["Agent", "CLI", "npx", "Faster by"], rows: await raceNpxInDocker() },
    fifty: { columns: ["Measure", "Result"], rows: await fiftyAtOnce() },
  };
}

/** The test suite's small agent, to its `initialize` reply. */
async function raceEngine(engine: Engine) {
  console.error(`executors: ${engine.title}`);
  await using machine = await createMachine();
  const prepared = await engine.prepare?.(machine);
  Object.assign(machine.env, engine.env, prepared?.env);
  const settings = { ...engine.settings, ...prepared?.settings };
  await machine.addAgent({ settings: { journal: undefined } });
  const cwd = (await engine.workspace?.(machine.workspace)) ?? machine.workspace;
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  chmodSync(folder, 0o755);
  const script = await writeFakeAgent(join(folder, "agent.cjs"), {});
  const library = await machine.open();
  const command = (argv: string[]) => async () =>
    (await timeAgent({ argv, env: machine.env, cwd: machine.workspace })).initialize;
  const {
    bare,
    Library,
    CLI: cli,
  } = await compare(
    {
      bare: command(engine.bare([script], folder)),
      Library: async () => {
        const started = performance.now();
        await using agent = await library.launch("fake", { executor: engine.executor, ...settings, cwd });
        return (await shakeHands(agent, cwd, started)).initialize;
      },
      CLI: command([
        process.execPath,
        CLI,
        "agent",
        "run",
        "fake",
        ...launchFlags({ ...engine, settings }),
        "--cwd",
        cwd,
      ]),
    },
    ROUNDS * 2,
  );
  await prepared?.teardown?.();
  rmSync(folder, { recursive: true });
  const added = ({ median }: Figure) =>
    (median - bare!.median).toLocaleString("en", { maximumFractionDigits: 0, signDisplay: "always" });
  return [engine.title, bare!, Library!, added(Library!), cli!, added(cli!)];
}

/** A real adapter in a fresh Docker container. The registry is on the same machine, which favours `npx`. */
async function raceNpxInDocker() {
  const engine = dockerEngine();
  const rows: Table["rows"] = [];
  for (const id of chosen(["claude-acp", "codex-acp", "gemini"])) {
    console.error(`executors: npx ${id}`);
    await using machine = await createMachine();
    using mirror = await startMirror(engine.network.enter, engine.network.address);
    await withRealRegistry(machine).json("install", id);
    const env = { ...machine.env, ...engine.env };
    const command =
      (...argv: string[]) =>
      async () =>
        (await timeAgent({ argv, env, cwd: machine.workspace })).initialize;
    const { specs, args } = adapterOf(id);
    const npx = [
      "npx",
      "--yes",
      "--prefer-offline",
      "--ignore-scripts",
      "--no-audit",
      `--registry=${mirror.url}`,
      ...specs,
      ...args,
    ];
    const { ours, theirs } = await compare(
      {
        ours: command(process.execPath, CLI, "agent", "run", id, ...launchFlags(engine)),
        theirs: command(
          "docker",
          "run",
          "--rm",
          "-i",
          "--network",
          "host",
          "--workdir",
          machine.workspace,
          provided("IMAGE"),
          ...npx,
        ),
      },
      3,
    );
    rows.push([id, ours!, theirs!, `${(theirs!.median / ours!.median).toFixed(1)}x`]);
  }
  return rows;
}

async function fiftyAtOnce() {
  await using machine = await createMachine();
  await machine.addAgent();
  const library = await machine.open();
  const descriptors = () => readdirSync("/proc/self/fd").length;
  const one = async (home: string) => {
    await using agent = await library.launch("fake", { home });
    await shakeHands(agent, agent.cwd, 0);
  };
  await one("first");
  const before = descriptors();
  const elapsed = await time(() => Promise.all(Array.from({ length: 50 }, (_, index) => one(`task-${index}`))));
  return [
    ["Fifty agents at once on `local`: launch, handshake and stop, ms", elapsed.toFixed(0)],
    ["File descriptors left open", String(Math.max(descriptors() - before, 0))],
  ];
}
