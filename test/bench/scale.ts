import { mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../support/kandev.js";
import { createMachine, type Machine } from "../support/machine.js";
import { put } from "../support/program.js";
import { type Figure, figure, finish, type Table, time } from "./measure.js";

type Library = Awaited<ReturnType<Machine["open"]>>;

interface Job {
  cli: string[];
  library(registry: Library): Promise<unknown>;
  /** Puts back what the job uses up. Not timed. */
  before?(): unknown;
}

/** Each builds a machine with `size` of something, and gives the jobs whose cost could grow with it. */
const loads: [unit: string, large: number, build: (machine: Machine, size: number) => Promise<Record<string, Job>>][] =
  [
    ["descriptors", 500, descriptors],
    ["homes", 200, homes],
    ["kept versions", 50, versions],
    ["MB in a home", 1000, bigHome],
    ["files in a package", 100_000, bigPackage],
  ];

export async function scale(): Promise<Record<string, Table>> {
  const rows: Table["rows"] = [];
  for (const [unit, large, build] of loads) {
    console.error(`scale: ${unit}`);
    const [small, big] = [await timeJobs(build, large / 10), await timeJobs(build, large)];
    for (const [name, times] of small)
      rows.push([
        `\`${name}\``,
        `${large / 10} and ${large} ${unit}`,
        times[0]!,
        big.get(name)![0]!,
        times[1]!,
        big.get(name)![1]!,
      ]);
  }
  return {
    scale: { columns: ["Command", "Sizes", "CLI, small", "CLI, large", "Library, small", "Library, large"], rows },
  };
}

async function timeJobs(build: (typeof loads)[number][2], size: number) {
  await using machine = await createMachine();
  await machine.addAgent({ settings: { journal: undefined }, descriptor: { portable: [".fake/skills"] } });
  const registry = await machine.open();
  const times = new Map<string, Figure[]>();
  for (const [name, job] of Object.entries(await build(machine, size))) {
    const command = {
      argv: [process.execPath, CLI, "agent", ...job.cli, "--json"],
      env: machine.env,
      cwd: machine.workspace,
    };
    const ways = [() => finish(command), () => job.library(registry)];
    const samples: number[][] = [[], []];
    for (let round = 0; round < 3; round++) {
      for (const [index, way] of ways.entries()) {
        await job.before?.();
        samples[index]!.push(await time(way));
      }
    }
    times.set(name, samples.map(figure));
  }
  return times;
}

const probe: Job = { cli: ["probe", "fake"], library: (registry) => registry.probe("fake") };

async function descriptors(machine: Machine, size: number): Promise<Record<string, Job>> {
  const agents = Array.from({ length: size }, (_, index) => ({
    id: `agent-${index}`,
    name: `Agent ${index}`,
    version: "1.0.0",
    description: "An agent",
    distribution: { npx: { package: `agent-${index}@1.0.0` } },
  }));
  const index = put(join(machine.root, "index.json"), { agents });
  return {
    import: { cli: ["import", index], library: (registry) => registry.importAgents(index) },
    list: { cli: ["list"], library: (registry) => registry.list() },
    show: { cli: ["show", "agent 7"], library: (registry) => registry.show("agent 7") },
    probe,
  };
}

async function homes(machine: Machine, size: number): Promise<Record<string, Job>> {
  const registry = await machine.open();
  put(join(machine.home, ".fake/skills/one.md"), "A skill");
  for (let index = 0; index < size; index++) await registry.syncHome("fake", { home: `task-${index}` });
  await registry.install("fake");
  return {
    "home list": { cli: ["home", "list"], library: (one) => one.listHomes() },
    ps: { cli: ["ps"], library: (one) => one.ps() },
    prune: { cli: ["prune"], library: (one) => one.prune() },
    probe,
  };
}

async function versions(machine: Machine, size: number): Promise<Record<string, Job>> {
  const registry = await machine.open();
  // Old versions are tidied away, so each agent keeps two: its pin and the one before.
  for (let index = 0; index < size / 2; index++) {
    const id = index === 0 ? "fake" : `fake-${index}`;
    for (const version of ["1.0.1", "1.0.2"]) {
      await machine.addAgent({ id, package: { version } });
      await registry.pin(id, version);
    }
  }
  const bundle = join(machine.root, "all.bundle");
  return {
    versions: { cli: ["versions", "fake"], library: (one) => one.versions("fake") },
    outdated: { cli: ["outdated"], library: (one) => one.outdated() },
    rollback: { cli: ["rollback", "fake"], library: (one) => one.rollback("fake") },
    verify: { cli: ["verify"], library: (one) => one.verify() },
    "prune --dry-run": { cli: ["prune", "--dry-run"], library: (one) => one.prune({ dryRun: true }) },
    "bundle export": {
      cli: ["bundle", "export", bundle],
      library: (one) => one.exportBundle(bundle),
      before: () => rmSync(bundle, { force: true }),
    },
    "bundle import": { cli: ["bundle", "import", bundle], library: (one) => one.importBundle(bundle) },
  };
}

async function bigHome(machine: Machine, megabytes: number): Promise<Record<string, Job>> {
  const registry = await machine.open();
  const { path } = await registry.findHome("fake");
  const block = Buffer.alloc(100_000, "x");
  const fill = async () => {
    await registry.probe("fake");
    for (let index = 0; index < megabytes * 10; index++) {
      mkdirSync(join(path, `sessions/${index % 100}`), { recursive: true });
      writeFileSync(join(path, `sessions/${index % 100}/${index}`), block);
    }
  };
  await fill();
  put(join(machine.home, ".fake/skills/one.md"), "A skill");
  put(join(machine.dir, "config/addons/extra.json"), {
    id: "extra",

    agents: ["fake"],
    packages: [{ package: "fake-acp", version: "1.0.0" }],
    steps: [{ link: "lib" }],
  });
  return {
    probe,
    "home sync": { cli: ["home", "sync", "fake"], library: (one) => one.syncHome("fake") },
    "addon add": {
      cli: ["addon", "add", "fake", "extra"],
      library: (one) => one.addAddon("fake", "extra"),
      before: () => registry.removeAddon("fake", "extra").catch(() => {}),
    },
    "home remove": { cli: ["home", "remove", "fake", "--yes"], library: (one) => one.removeHome("fake"), before: fill },
  };
}

async function bigPackage(machine: Machine, size: number): Promise<Record<string, Job>> {
  const files = Object.fromEntries(
    Array.from({ length: size }, (_, index) => [
      `lib/${index % 500}/${index}.js`,
      `module.exports = ${index};\n`.repeat(20),
    ]),
  );
  await machine.addAgent({ package: { version: "2.0.0", files } });
  const registry = await machine.open();
  const damage = async () =>
    truncateSync(join((await registry.install("fake")).path, "node_modules/fake-acp/lib/0/0.js"));
  return {
    install: {
      cli: ["install", "fake"],
      library: (one) => one.install("fake"),
      before: () => rmSync(join(machine.dir, "data"), { recursive: true, force: true }),
    },
    verify: { cli: ["verify", "fake"], library: (one) => one.verify("fake") },
    repair: { cli: ["repair", "fake"], library: (one) => one.repair("fake"), before: damage },
    probe,
  };
}
