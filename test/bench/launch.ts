import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../support/kandev.js";
import { createRealMachine, node24 } from "../support/real-agent-machine.js";
import { type FullTurnAgent, fullTurnAgents, useMockModel } from "../support/real-agents.js";
import {
  type Command,
  figure,
  finish,
  type Handshake,
  interleave,
  residentMegabytes,
  speedUpRow,
  type Table,
  timeAgent,
} from "./measure.js";
import { startMirror } from "./mirror.js";
import { adapterOf, chosen, npxFolder, peersPath, tuned, untuned } from "./peers.js";

const COLUMNS = ["CLI", "Library", "CLI, new home", "npx", "pnpm dlx", "bunx", "Bin directly"];
/** Their bins are placeholders until an install script has run. The other peers' installs skip scripts, as ours do. */
const NEED_SCRIPTS = ["opencode-acp", "droid-acp", "kilocode-acp"];

export async function launch(): Promise<Record<string, Table>> {
  const memory = { CLI: [] as number[], npx: [] as number[] };
  const tables: Record<string, Table> = {};
  for (const [suffix, agents] of [
    ["", tuned],
    ["-untuned", untuned],
  ] as const) {
    const samples: [string, Record<string, Handshake[]>][] = [];
    for (const id of chosen(agents)) samples.push([id, await raceAgent(id, memory)]);
    for (const phase of samples.length > 0 ? (["initialize", "session"] as const) : []) {
      const rows = samples.map(([id, all]) => [
        id,
        ...COLUMNS.map((name) => (all[name] ? figure(all[name].map((one) => one[phase])) : null)),
      ]);
      tables[phase + suffix] = {
        columns: ["Agent", ...COLUMNS],
        rows: [...rows, speedUpRow("Against npx", rows, COLUMNS.indexOf("npx") + 1)],
      };
    }
  }
  tables["launcher-memory"] = {
    columns: ["Launcher", "Resident MB"],
    rows: Object.entries(memory).map(([name, sizes]) => [name, figure(sizes)]),
  };
  return tables;
}

async function raceAgent(id: string, memory: Record<string, number[]>) {
  await using machine = await createRealMachine();
  using mirror = await startMirror(machine.network.enter);
  await machine.install(id);
  const { name, specs, args } = adapterOf(id);
  const scripts = NEED_SCRIPTS.includes(id);

  /** Each contender has a user's home of its own, with the same provider settings. */
  const as = (user: string, ...argv: string[]): Command => {
    const home = join(machine.root, user);
    mkdirSync(join(home, "tmp"), { recursive: true });
    const provider = id in fullTurnAgents ? useMockModel(id as FullTurnAgent, machine.network.model.url, home) : {};
    const npm = {
      npm_config_registry: mirror.url,
      pnpm_config_registry: mirror.url,
      npm_config_update_notifier: "false",
      npm_config_audit: "false",
      npm_config_fund: "false",
    };
    const env = {
      HOME: home,
      TMPDIR: join(home, "tmp"),
      PATH: peersPath(),
      KANDEV_AGENT_DIR: machine.dir,
      ...npm,
      ...provider,
    };
    return { argv: [...machine.network.enter, ...argv], env, cwd: machine.workspace };
  };
  const manifest = JSON.parse(
    readFileSync(join((await machine.install(id)).path, "node_modules", name, "package.json"), "utf8"),
  );
  const bins = Object.keys(manifest.bin);
  const bin = bins.find((one) => name.includes(one)) ?? bins[0]!;
  const packages = specs.map((spec) => `--package=${spec}`);
  const plain = specs.length === 1 ? specs : [...packages, bin];
  const watched = (launcher: string, command: Command) => () =>
    timeAgent(command, (pid) => memory[launcher]!.push(residentMegabytes(pid)));
  let homes = 0;

  const contenders: Record<string, () => Promise<Handshake>> = {
    CLI: watched("CLI", as("ours", node24(), CLI, "agent", "run", id)),
    Library: async () =>
      JSON.parse(
        await finish(
          as(
            "ours",
            node24(),
            "--import",
            import.meta.resolve("tsx"),
            join(import.meta.dirname, "library-host.ts"),
            id,
          ),
        ),
      ),
    "CLI, new home": () => timeAgent(as("ours", node24(), CLI, "agent", "run", id, "--home", `task-${homes++}`)),
    npx: watched(
      "npx",
      as("npx", "npx", "--yes", "--prefer-offline", `--ignore-scripts=${!scripts}`, ...plain, ...args),
    ),
    "pnpm dlx": () =>
      timeAgent(
        as(
          "pnpm",
          "pnpm",
          "--config.prefer-offline=true",
          "--config.minimum-release-age=0",
          `--config.ignore-scripts=${!scripts}`,
          "dlx",
          ...(scripts ? [`--allow-build=${name}`] : []),
          ...packages,
          bin,
          ...args,
        ),
      ),
    bunx: () => timeAgent(as("bun", "bunx", "--package", specs[0]!, bin, ...args)),
    "Bin directly": () => {
      const folder = join(npxFolder(join(machine.root, "npx")), "node_modules/.bin");
      const command = as("npx", join(folder, bin), ...args);
      return timeAgent({ ...command, env: { ...command.env, PATH: `${folder}:${command.env.PATH}` } });
    },
  };
  // Two rounds fill every cache. A peer that cannot run this agent at all leaves a gap.
  for (const [contender, run] of Object.entries(contenders)) {
    console.error(`launch: ${id}, ${contender}`);
    await run()
      .then(run)
      .catch((error) => {
        if (!["pnpm dlx", "bunx"].includes(contender)) throw error;
        console.error(`${contender} cannot run ${id}: ${error.cause?.message} ${error.message.slice(-400)}`);
        delete contenders[contender];
      });
  }

  return await interleave(contenders);
}
