import { type Context, warn } from "../../base/context.js";
import { withDeadline } from "../../base/deadline.js";
import { hasCode, messageOf } from "../../base/errors.js";
import { findTree } from "../store/find.js";
import { readLock } from "../store/lock/files.js";
import { requirePublished } from "../store/registry/published.js";
import type { TreeSpec } from "../store/tree.js";

const COURTESY = { seconds: 3, who: "The registry", code: "REGISTRY_UNREACHABLE" } as const;

/**
 * Checks that the version is published and old enough, and returns its deprecation message. One that is installed or
 * locked is known to have been published, so a registry that is down does not hold it up.
 */
export async function checkStanding(spec: TreeSpec, context: Context): Promise<string | null> {
  const lookUp = async (within: Context): Promise<string | null> =>
    (await requirePublished(spec.package, spec.version, within)).deprecated || null;
  if (!findTree(spec, context) && !readLock(spec, context)) return lookUp(context);
  if (context.offline) return null;
  try {
    return await withDeadline(COURTESY, context, lookUp);
  } catch (error) {
    context.signal?.throwIfAborted();
    if (hasCode(error, "VERSION_TOO_YOUNG")) throw error;
    warn(context, `Could not check whether ${spec.version} is deprecated or withdrawn: ${messageOf(error)}`);
    return null;
  }
}
