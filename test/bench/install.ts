import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI } from "../support/kandev.js";
import { node24 } from "../support/real-agent-machine.js";
import { figure, finish, interleave, ROUNDS, residentMegabytes, speedUpRow, type Table, time } from "./measure.js";
import { registryUrl } from "./mirror.js";
import { adapterOf, chosen, peersPath, tuned, untuned } from "./peers.js";

const COLUMNS = ["CLI", "npx", "pnpm", "bun"];

export async function install(): Promise<Record<string, Table>> {
  const tables: Record<string, Table> = {};
  for (const [key, agents] of [
    ["install", tuned],
    ["install-untuned", untuned],
  ] as const) {
    const rows: Table["rows"] = [];
    const peaks: string[] = [];
    for (const id of chosen(agents)) {
      console.error(`install: ${id}`);
      const { times, peak } = await raceInstall(id);
      rows.push([id, ...COLUMNS.map((name) => figure(times[name]!))]);
      peaks.push(peak.toFixed(0));
    }
    if (rows.length === 0) continue;
    const withPeaks = rows.map((row, index) => [...row, peaks[index]!]);
    tables[key] = {
      columns: ["Agent", ...COLUMNS, "Our peak MB"],
      rows: [...withPeaks, [...speedUpRow("Against npx", rows, 2), ""]],
    };
  }
  return tables;
}

/** From empty caches to a tree on disk, with install scripts off. No agent is run. */
async function raceInstall(id: string) {
  const { specs } = adapterOf(id);
  const registry = registryUrl();
  const reach = Object.entries(process.env).filter(([name]) =>
    /^(NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|\w+_proxy)$/i.test(name),
  );
  let peak = 0;

  const cold =
    (...argv: string[]) =>
    async () => {
      const home = mkdtempSync(join(tmpdir(), "bench-"));
      writeFileSync(join(home, "package.json"), "{}");
      writeFileSync(join(home, ".npmrc"), `registry=${registry}\naudit=false\nfund=false\nupdate-notifier=false\n`);
      const env = { ...Object.fromEntries(reach), HOME: home, TMPDIR: home, PATH: peersPath() };
      let sampler: NodeJS.Timeout | undefined;
      const watch = ({ pid }: { pid?: number }) => {
        sampler = setInterval(() => {
          if (argv.includes(CLI)) peak = Math.max(peak, residentMegabytes(pid!, "VmHWM"));
        }, 20);
      };
      const elapsed = await time(() => finish({ argv, env, cwd: home }, watch));
      clearInterval(sampler);
      rmSync(home, { recursive: true });
      // The next contender must not pay for this one's writes.
      execFileSync("sync");
      return elapsed;
    };
  const contenders = {
    CLI: cold(node24(), CLI, "agent", "install", id),
    npx: cold(
      "npx",
      "--yes",
      "--prefer-offline",
      "--ignore-scripts",
      ...specs.map((spec) => `--package=${spec}`),
      "true",
    ),
    pnpm: cold("pnpm", "add", "--ignore-scripts", "--config.minimum-release-age=0", ...specs),
    bun: cold("bun", "add", "--ignore-scripts", ...specs),
  };
  // The first download may have to fill a caching registry.
  await contenders.bun();
  return { times: await interleave(contenders, Math.min(ROUNDS, 3)), peak };
}
