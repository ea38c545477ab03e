import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { shippedVersion } from "../../agents/shipped-versions.js";
import type { Context } from "../../base/context.js";

export interface EffectiveVersion {
  readonly version: string;
  readonly pinnedBy: "default" | "operator";
}

/** The version that a launch uses. An agent that is only a native CLI has none. */
export function effectiveVersion(
  { adapter, archive }: AgentDescriptor,
  _context: Context,
): EffectiveVersion | undefined {
  const version = adapter ? shippedVersion(adapter) : archive?.version;
  return version === undefined ? undefined : { version, pinnedBy: "default" };
}
