import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { packageOf } from "../versions/adapter.js";
import { type EffectiveVersion, effectiveVersion } from "../versions/effective.js";
import { isSame, previousVersion } from "../versions/history.js";
import { type PinEntry, pinsPath, readPins, type Selection } from "../versions/pins.js";
import { rewriteShared } from "../versions/shared-file.js";

/** Rewrites the entries that `entries` returns. It is called after every other writer's change, perhaps again. */
export function commitPins(entries: () => Iterable<readonly [string, PinEntry]>, context: Context): Promise<void> {
  const next = (): object => {
    const all = new Map([...readPins(context), ...entries()]);
    return { agents: Object.fromEntries([...all].sort(([left], [right]) => (left < right ? -1 : 1))) };
  };
  return rewriteShared(pinsPath(context), next, context.signal);
}

/** The agent's entry once `target` is in force. To choose the version in force again leaves the previous one. */
export function entryAfter(descriptor: AgentDescriptor, target: EffectiveVersion, context: Context): PinEntry {
  const current = selectionOf(effectiveVersion(descriptor, context) as EffectiveVersion);
  return {
    package: packageOf(descriptor),
    ...(target.pinnedBy === "operator" ? { pinned: selectionOf(target) } : { unpinnedAt: target.version }),
    previous: isSame(current, target) ? previousVersion(descriptor, context) : current,
  };
}

export function selectionOf({ version, companions }: Selection): Selection {
  return { version, companions };
}
