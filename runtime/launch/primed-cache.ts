import { existsSync } from "node:fs";
import { join } from "node:path";
import satisfies from "semver/functions/satisfies.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context, Program } from "../../base/context.js";
import { shortHash } from "../../base/short-hash.js";
import type { Target } from "../executors/executor.js";
import type { Mount } from "../executors/plan.js";
import type { Variables } from "../home/environment.js";
import type { Tree } from "../store/tree.js";
import type { Place } from "./place.js";

export const PRELOAD = "compile-cache.cjs";

const HAS_COMPILE_CACHE = ">=22.10";

interface CacheOwner {
  readonly descriptor: AgentDescriptor;
  readonly executor: string;
  readonly target: Target;
  readonly place: Place;
  readonly tree?: Tree;
  readonly node?: Program;
}

export interface CacheUse {
  readonly nodeArgs: readonly string[];
  readonly env: Variables;
  readonly mounts: readonly Mount[];
  /** The folder that this launch would have used, had it been primed. */
  readonly unprimed?: string;
}

/**
 * Compiled and unpacked code that all of a tree's homes share. An agent that could write there could reach into other
 * homes, so a run of ours with no user's data fills it (`draft` is then its folder), and all others only read it.
 */
export function useCache(
  { descriptor, executor, target, place, tree, node }: CacheOwner,
  draft: string | undefined,
  context: Context,
): CacheUse {
  const variables = descriptor.env?.caches ?? [];
  const pointAt = (folder: string): Variables =>
    Object.fromEntries(variables.map((name) => [name, place.join(folder, name)]));
  const compiles = node !== undefined && satisfies(node.version, HAS_COMPILE_CACHE);
  const none = { nodeArgs: [], env: {}, mounts: [] };
  if (!tree || target.kind === "remote" || (!compiles && variables.length === 0)) return none;

  // Node finds compiled code by its file's path, and by its own version and flags.
  const key = shortHash(
    JSON.stringify([executor, node?.version, descriptor.adapter?.nodeArgs, place.seenTree(tree), variables]),
  );
  const folder = join(context.dirs.cache, "primed", "v1", tree.digest, key);
  if (!draft && !existsSync(folder)) return { ...none, env: pointAt(place.inTemp("caches")), unprimed: folder };

  const source = draft ?? folder;
  const seen = target.layout?.store ? place.join(target.layout.store, `primed-${key}`) : source;
  return {
    // Unlike NODE_COMPILE_CACHE, a preload does not reach the commands that the agent runs.
    nodeArgs: compiles ? ["--require", place.join(seen, PRELOAD)] : [],
    env: pointAt(seen),
    mounts: [{ source, target: seen, writable: draft !== undefined, role: "cache" }],
  };
}
