import type { Command } from "commander";
import { quoteAll } from "../../base/shell-quote.js";
import type { PinOptions, PinResult } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { usageError } from "../output/failure.js";
import { oneLine } from "../output/foreign-text.js";
import { paint } from "../output/style.js";
import { fields } from "../output/table.js";
import { type ProbeFlags, probeFlags, probeOptions } from "./probe.js";

const VERSION = /^(latest|v?\d+\.\d+\.\d+)$/;

export type PinFlags = ProbeFlags & Pick<PinOptions, "dryRun" | "probe">;

export const pin: CommandFactory = defineCommand<PinFlags>(
  "pin",
  "Install a version, probe it, then switch to it",
  (command) =>
    pinFlags(
      command
        .usage("[options] <agent> <version>")
        .argument("<agent>", "An id or name")
        .argument("[version]", "Exact and stable, or `latest`"),
    ),
  async (invocation) => {
    const [first = "", second] = invocation.args;
    const [agent = "", version] = second === undefined ? first.split(/(?<=.)@(.*)/s) : [first, second];
    if (version === undefined)
      throw usageError(
        "Name the version to pin",
        `Run \`kandev agent pin ${quoteAll([agent])} latest\`, or choose from \`kandev agent versions ${quoteAll([agent])}\``,
      );
    if (VERSION.test(agent) && !VERSION.test(version))
      throw usageError("The agent comes before the version", `Run \`kandev agent pin ${quoteAll([version, agent])}\``);
    invocation.report(await invocation.registry.pin(agent, version, probeOptions(invocation)), describePin);
  },
);

export function pinFlags(command: Command): Command {
  return probeFlags(
    command
      .option("--dry-run", "Say what would happen, and install nothing")
      .option("--no-probe", "Switch without starting the version first"),
  );
}

export function describePin(result: PinResult): string {
  const { id, version, previous, pinnedBy, dryRun, probe, status, changes, deprecated } = result;
  const headline = {
    update: `${dryRun ? "Would update" : "Updated"} ${id} from ${previous} to ${version}`,
    rollback: `${dryRun ? "Would roll back" : "Rolled back"} ${id} from ${previous} to ${version}`,
    repair: `${dryRun ? "Would repair" : "Repaired"} ${id} at ${version}`,
    up_to_date: `${id} stays at ${version}`,
  }[result.operation];
  const passed = `${probe === "passed" ? "passed" : "passed before"}${status === "ok" ? "" : ", and asks for a login"}`;
  const difference = (list: "models" | "modes" | "capabilities"): string | null => {
    const found = changes?.[list];
    if (!found) return changes && "not known without a login";
    const signed = [...found.added.map((name) => `+${name}`), ...found.removed.map((name) => `-${name}`)];
    return oneLine(signed.join(" ")) || "unchanged";
  };
  return `${paint(dryRun ? "bold" : "green", headline)}\n\n${fields({
    Package: `${result.package}@${version} (${pinnedBy === "operator" ? "pinned" : "shipped"})`,
    Dependencies: result.dependencies
      ?.map(({ name, from, to }) => `${name} ${from ?? "none"} → ${to ?? "none"}`)
      .join(", "),
    Probe: !dryRun && (probe === "skipped" ? probe : passed),
    Models: difference("models"),
    Modes: difference("modes"),
    Capabilities: difference("capabilities"),
    Warning:
      result.escapedPin &&
      paint("yellow", `it reports ${oneLine(`${result.reportedVersion}`)}, so it has escaped its pin`),
    Deprecated: deprecated && paint("yellow", oneLine(deprecated)),
    [`Back to ${previous}`]: !dryRun && previous && `kandev agent rollback ${id}`,
  })}`;
}
