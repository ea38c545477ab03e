import validRange from "semver/ranges/valid.js";
import type { Context } from "../../base/context.js";

import { readLock } from "./lock/files.js";
import { type Lock, rootsOf } from "./lock/lock.js";
import type { TreeSpec } from "./tree.js";

/** The `engines.node` of a tree's top packages, before the tree is there. Offline, only a lock can tell. */
export async function nodeRangeOf(spec: TreeSpec, context: Context): Promise<string | undefined> {
  if (spec.source !== "npm") return undefined;

  const lock = readLock(spec, context);
  if (lock) return lockedNodeRange(lock);
  if (context.offline) return undefined;
  const { publishedNodeRanges } = await import("./registry/published.js");
  return allAtOnce(await publishedNodeRanges(rootsOf(spec), context));
}

export function lockedNodeRange({ roots, packages }: Lock): string | undefined {
  return allAtOnce(Object.keys(roots).map((name) => packages[`node_modules/${name}`]?.node));
}

/** One range that means all of these. Those that are no ranges count for nothing, as in npm. */
export function allAtOnce(declared: readonly unknown[]): string | undefined {
  const ranges = [...new Set(declared)].filter(
    (range): range is string => typeof range === "string" && !!validRange(range),
  );
  if (ranges.length < 2) return ranges[0];
  const choices = ranges.map((range) => String(validRange(range)).split("||"));
  return choices.reduce((left, right) => left.flatMap((one) => right.map((other) => `${one} ${other}`))).join(" || ");
}
