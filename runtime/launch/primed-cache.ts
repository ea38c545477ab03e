import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import satisfies from "semver/functions/satisfies.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context, Program } from "../../base/context.js";
import { ifPresent } from "../../base/files.js";
import { shortHash } from "../../base/short-hash.js";
import type { Target } from "../executors/executor.js";
import type { Mount } from "../executors/plan.js";
import type { Variables } from "../home/environment.js";
import type { TempFile } from "../home/seed.js";
import { primedFolder } from "../store/layout.js";
import type { Tree } from "../store/tree.js";
import type { Place } from "./place.js";

/** Turns on the compile cache. It is written last, and so marks a cache as primed. */
export const PRELOAD = "compile-cache.cjs";
export const PRIMING_PRELOAD = "priming.cjs";

/** Priming needs `module.registerHooks`. */
const HAS_COMPILE_CACHE = "^22.15 || >=23.5";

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
  readonly files: readonly TempFile[];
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
  const { caches: variables = [], tempCaches = [] } = descriptor.env ?? {};
  const pointAt = (folder: string): Variables =>
    Object.fromEntries(variables.map((name) => [name, place.join(folder, name)]));
  const compiles = node !== undefined && satisfies(node.version, HAS_COMPILE_CACHE);
  const none = { nodeArgs: [], env: {}, files: [], mounts: [] };
  if (!tree || target.kind === "remote" || (!compiles && variables.length + tempCaches.length === 0)) return none;

  // Node finds compiled code by its file's path, and by its own version and flags.
  const key = shortHash(
    JSON.stringify([
      executor,
      node?.version,
      descriptor.adapter?.nodeArgs,
      place.seenTree(tree),
      variables,
      tempCaches,
    ]),
  );
  const folder = join(primedFolder(context), tree.digest, key);
  if (!draft && !existsSync(join(folder, PRELOAD)))
    return { ...none, env: pointAt(place.inTemp("caches")), unprimed: folder };

  const source = draft ?? folder;
  const seen = target.layout?.store ? place.join(target.layout.store, `primed-${key}`) : source;
  // Only what is in a primed folder is linked, so that the agent's tools can keep their own code beside it.
  const linked = (name: string): string[] =>
    draft ? [name] : (ifPresent(() => readdirSync(join(folder, name))) ?? []).map((entry) => `${name}/${entry}`);
  return {
    // Unlike NODE_COMPILE_CACHE, a preload does not reach the commands that the agent runs.
    nodeArgs: compiles ? ["--require", place.join(seen, draft ? PRIMING_PRELOAD : PRELOAD)] : [],
    env: pointAt(seen),
    files: tempCaches.flatMap(linked).map((path) => ({ path, content: place.join(seen, path), link: true })),
    mounts: [{ source, target: seen, writable: draft !== undefined, role: "cache" }],
  };
}
