import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { type Context, warn } from "../../base/context.js";
import { messageOf } from "../../base/errors.js";
import type { TreeSpec } from "../store/tree.js";
import { storedName } from "../versions/agents-here.js";
import { effectiveVersion } from "../versions/effective.js";
import { isSame, remember } from "../versions/history.js";
import { dropUnwanted } from "./prune.js";
import { findWanted, type Release } from "./wanted.js";

/**
 * Drops one agent's old versions, and what repairs and killed commands left behind. Since it follows all that adds a
 * tree, disk use stays bounded. It never fails the command that it follows.
 */
export async function tidy(descriptor: AgentDescriptor | undefined, context: Context): Promise<void> {
  const isOthers = (release: Release): boolean => !descriptor || release.package !== storedName(descriptor);
  try {
    const wanted = await findWanted({ also: descriptor, automatic: true }, context);
    await dropUnwanted(
      {
        tree: (spec) => isOthers(spec) || wanted.tree(spec),
        release: (release) => isOthers(release) || wanted.release(release),
      },
      { unmeasured: true },
      context,
    );
  } catch (error) {
    if (!context.signal?.aborted) warn(context, `Old versions were not removed: ${messageOf(error)}`);
  }
}

/** For a launch or install that has just built a tree. */
export async function afterInstall(descriptor: AgentDescriptor, spec: TreeSpec, context: Context): Promise<void> {
  if (spec.source === "npm") {
    const selection = { version: spec.version, companions: spec.companions };
    try {
      const effective = effectiveVersion(descriptor, context);
      if (!effective || !isSame(effective, selection)) await remember(descriptor, "oneOffs", selection, context);
      else if (effective.pinnedBy === "default") await remember(descriptor, "defaults", selection, context);
    } catch {
      // Unrecorded, the new tree would be the first to go.
      return;
    }
  }
  await tidy(descriptor, context);
}
