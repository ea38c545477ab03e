import type { Freshness } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { oneLine } from "../output/foreign-text.js";
import { paint } from "../output/style.js";
import { table } from "../output/table.js";

export const outdated: CommandFactory = defineCommand<{ all?: boolean }>(
  "outdated",
  "Show the versions that are behind or deprecated",
  (command) =>
    command
      .argument("[agent...]", "Ids or names (default: those that are installed or pinned, and your own)")
      .option("--all", "Look at every agent, and show those that are current too"),
  async ({ registry, args, flags, call, report }) => {
    const found = await registry.outdated({ agents: args, all: flags.all, ...call });
    report(found, () => {
      if (found.length > 0) return table(["AGENT", "VERSION", "LATEST", "NOTES"], found.map(row));
      return args.length > 0 ? "Up to date" : "No installed or pinned agent is behind; `--all` looks at every agent";
    });
    return found.some(({ status }) => status === "unknown") ? 1 : 0;
  },
);

function row({ id, version, pinnedBy, status, latest, newestAllowed, deprecated, error }: Freshness): string[] {
  const notes = [
    status === "outdated" && newestAllowed === latest && `kandev agent pin ${id} ${latest}`,
    status === "outdated" && newestAllowed !== latest && `too young; the newest allowed is ${newestAllowed ?? "none"}`,
    status === "current" && "current",
    deprecated && paint("yellow", `deprecated: ${oneLine(deprecated)}`),
    error && paint("red", `${error.code}: ${oneLine(error.message)}`),
  ];
  return [
    id,
    pinnedBy === "operator" ? `${version} (pinned)` : version,
    latest ?? "unknown",
    notes.filter(Boolean).join("; "),
  ];
}
