import type { ImportOptions, ImportResult } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { offlineFlag } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { table } from "../output/table.js";

const STYLES = { added: "green", updated: "green", unchanged: "dim", skipped: "dim", invalid: "yellow" } as const;

export const importAgents: CommandFactory = defineCommand<ImportOptions>(
  "import",
  "Add agents from the ACP registry",
  (command) =>
    offlineFlag(command.argument("<file>", "A file or URL: the registry's index, or one entry")).option(
      "--dry-run",
      "Only show what would be written",
    ),
  async ({ registry, args: [source = ""], flags, call, report }) =>
    report(await registry.importAgents(source, { ...flags, ...call }), describe),
);

function describe({ source, agents, dryRun }: ImportResult): string {
  if (agents.length === 0) return `${source} lists no agents`;
  const rows = agents.map(({ id, version, distribution, status, reason }) => [
    id,
    version ?? "-",
    distribution ?? "-",
    `${paint(STYLES[status], status)}${reason ? `: ${reason}` : ""}`,
  ]);
  return `${table(["AGENT", "VERSION", "FROM", "RESULT"], rows)}${dryRun ? "\n\nNothing was written" : ""}`;
}
