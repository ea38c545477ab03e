import type { SyncOptions, SyncResult } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { agentArgument, homeFlag } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { table } from "../output/table.js";

const STYLES = {
  added: "green",
  updated: "green",
  removed: "red",
  unchanged: "dim",
  kept: "yellow",
  skipped: "yellow",
} as const;

export const sync: CommandFactory = defineCommand<SyncOptions>(
  "sync",
  "Copy your settings, instructions and skills into a home",
  (command) => homeFlag(agentArgument(command)).option("--dry-run", "Only show what would change"),
  async ({ registry, args: [agent = ""], flags, call, report }) =>
    report(await registry.syncHome(agent, { ...flags, ...call }), describe),
);

function describe({ agent, path: home, changes, dryRun }: SyncResult): string {
  if (changes.length === 0) return `You have no settings, instructions or skills of ${agent} to copy`;
  const rows = changes
    .filter(({ action }) => action !== "unchanged")
    .map(({ path, key, action, reason = action === "kept" ? "it changed in the home" : "" }) => [
      paint(STYLES[action], action),
      `${path}${key === undefined ? "" : `: ${key}`}${reason && ` (${reason})`}`.replace(/\p{Cc}/gu, "?"),
    ]);
  if (rows.length === 0) return `${home} is up to date`;
  const counts = Object.keys(STYLES).flatMap((action) => {
    const { length } = changes.filter((change) => change.action === action);
    return length > 0 ? `${length} ${action}` : [];
  });
  return `${table(undefined, rows)}\n\n${counts.join(", ")} in ${home}${dryRun ? "; nothing was written" : ""}`;
}
