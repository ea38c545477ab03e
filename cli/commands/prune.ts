import type { PruneResult } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { count, sizeFormat } from "../output/amounts.js";
import { table } from "../output/table.js";

const KINDS = { superseded: "replaced tree", staging: "unfinished install", tarball: "tarball", cache: "cache file" };

export const prune: CommandFactory = defineCommand<{ dryRun?: boolean }>(
  "prune",
  "Drop versions not in force, previous or running",
  (command) => command.option("--dry-run", "Say what would go"),
  async ({ registry, flags, call, report }) => {
    const size = await sizeFormat();
    report(await registry.prune({ dryRun: flags.dryRun, ...call }), (result) => describe(result, size));
  },
);

function describe({ dryRun, dropped, bytes, keptBytes }: PruneResult, size: (bytes: number) => string): string {
  if (dropped.length === 0) return `Nothing to prune; the store takes ${size(keptBytes)}`;
  const trees = dropped
    .filter(({ kind }) => kind === "tree")
    .map((tree) => [`${tree.package}@${tree.version} (${tree.platform})`, size(tree.bytes)]);
  const others = Object.entries(KINDS).flatMap(([kind, noun]) => {
    const some = dropped.filter((one) => one.kind === kind);
    return some.length > 0 ? [[count(some.length, noun), size(some.reduce((sum, one) => sum + one.bytes, 0))]] : [];
  });
  const total = `${dryRun ? "Would free" : "Freed"} ${size(bytes)}, leaving ${size(keptBytes)}`;
  return `${table(undefined, [...trees, ...others])}\n\n${total}`;
}
