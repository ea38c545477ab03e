import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { shippedVersion } from "../../agents/shipped-versions.js";
import type { Context } from "../../base/context.js";
import { entryFor, readPins, type Selection } from "./pins.js";

export interface EffectiveVersion extends Selection {
  readonly pinnedBy: "default" | "operator";
}

/** The version that a launch uses. An agent that is only a native CLI has none. */
export function effectiveVersion(descriptor: AgentDescriptor, context: Context): EffectiveVersion | undefined {
  const { adapter, archive } = descriptor;
  if (!adapter) return archive && { version: archive.version, pinnedBy: "default" };
  const pinned = entryFor(descriptor, readPins(context))?.pinned;
  return pinned ? { ...pinned, pinnedBy: "operator" } : { ...select(descriptor), pinnedBy: "default" };
}

/** A version of the adapter, the shipped one by default, with the companions that are shipped today. */
export function select({ adapter }: AgentDescriptor, version = adapter && shippedVersion(adapter)): Selection {
  const companions = adapter?.companions?.map((entry) => [entry.package, shippedVersion(entry)]);
  return { version: version ?? "", ...(companions && { companions: Object.fromEntries(companions) }) };
}

/** The descriptor with the selection's companions, so that an upgrade of ours does not change a pinned tree. */
export function holding(descriptor: AgentDescriptor, selection: Selection | undefined): AgentDescriptor {
  const { adapter } = descriptor;
  const held = selection?.companions;
  if (!adapter?.companions || !held) return descriptor;
  const companions = adapter.companions.map((entry) => ({ ...entry, version: entry.version ?? held[entry.package] }));
  return { ...descriptor, adapter: { ...adapter, companions } };
}
