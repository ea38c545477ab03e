import { type CallOptions, type Context, warn } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { valueAt } from "../../base/key-path.js";
import { hostPlatform } from "../../base/platform.js";
import { type Converted, convertEntry, oneLine } from "./entry.js";
import { openShelf, type Placement } from "./shelf.js";
import { readEntries } from "./source.js";

export interface ImportOptions extends CallOptions {
  /** Write nothing. */
  readonly dryRun?: boolean;
}

export interface ImportedAgent {
  /** For an entry without one, its place in the index, such as `#3`. */
  readonly id: string;
  readonly status: Placement["status"] | "invalid";
  readonly version: string | null;
  readonly distribution: Converted["distribution"] | null;
  /** Why it was skipped or is invalid. */
  readonly reason: string | null;
  /** The descriptor's file. */
  readonly path: string | null;
  /** Variables that the entry may not set. */
  readonly droppedVariables: readonly string[];
}

export interface ImportResult {
  readonly source: string;
  readonly dryRun: boolean;
  readonly agents: readonly ImportedAgent[];
}

/** Writes a descriptor for each entry. It installs nothing, and fails only if no entry is valid. */
export async function importAgents(given: string, options: ImportOptions, context: Context): Promise<ImportResult> {
  const { dryRun = false } = options;
  const { source, entries } = await readEntries(given, context);
  const place = await openShelf(dryRun, context);
  const platform = hostPlatform(context);
  const seen = new Set<string>();

  const agents = entries.map((entry, index): ImportedAgent => {
    let converted: Converted;
    try {
      converted = convertEntry(entry, platform);
    } catch (error) {
      if (!(error instanceof AgentError)) throw error;
      return invalid(entry, index, error.message.replace(/^The \w+ is not valid: /, ""));
    }
    const { descriptor, version, distribution, dropped } = converted;
    const { id } = descriptor;
    if (seen.has(id)) return invalid(entry, index, "An earlier entry has this id");
    seen.add(id);
    const placement = place(descriptor);
    if (dropped.length > 0 && placement.path) {
      warn(context, `${id} may not set ${dropped.join(", ")}: that could move its state or steer other programs`);
    }
    return { id, ...placement, version, distribution, droppedVariables: dropped };
  });

  const [first] = agents;
  if (!first || seen.size > 0) return { source, dryRun, agents };
  const message = `${source} has no valid entry. ${first.id}: ${first.reason}`;
  throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct what is named above" });
}

function invalid(entry: unknown, index: number, reason: string): ImportedAgent {
  const id = valueAt(entry, ["id"]);
  return {
    id: (typeof id === "string" && oneLine(id, 48)) || `#${index + 1}`,
    status: "invalid",
    reason: oneLine(reason, 300),
    path: null,
    version: null,
    distribution: null,
    droppedVariables: [],
  };
}
