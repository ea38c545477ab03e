import { type Context, warn } from "../../base/context.js";
import { hasCode, messageOf } from "../../base/errors.js";
import { findTree } from "../store/find.js";
import { readLock } from "../store/lock/files.js";
import { requirePublished } from "../store/registry/published.js";
import type { TreeSpec } from "../store/tree.js";

const COURTESY_MS = 3000;

/**
 * Checks that the version is published and old enough, and returns its deprecation message. One that is installed or
 * locked is known to have been published, so a registry that is down does not hold it up.
 */
export async function checkStanding(spec: TreeSpec, context: Context): Promise<string | null> {
  const lookUp = async (signal?: AbortSignal): Promise<string | null> =>
    (await requirePublished(spec.package, spec.version, { ...context, signal })).deprecated || null;
  if (!findTree(spec, context) && !readLock(spec, context)) return lookUp(context.signal);
  if (context.offline) return null;
  try {
    return await lookUp(AbortSignal.any([AbortSignal.timeout(COURTESY_MS), ...[context.signal ?? []].flat()]));
  } catch (error) {
    context.signal?.throwIfAborted();
    if (hasCode(error, "VERSION_TOO_YOUNG")) throw error;
    warn(context, `Could not check whether ${spec.version} is deprecated or withdrawn: ${messageOf(error)}`);
    return null;
  }
}
