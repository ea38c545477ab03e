import type { Context } from "../../base/context.js";
import { readLock } from "../store/lock/files.js";
import type { LockSpec } from "../store/lock/lock.js";
import { unlessCorrupt } from "../store/receipt.js";

export interface DependencyChange {
  readonly name: string;
  /** `null` if it was added, or removed. */
  readonly from: string | null;
  readonly to: string | null;
}

/** The agent's own core is usually one of its adapter's dependencies, and decides which models a provider allows. */
export function dependencyChanges(before: LockSpec, after: LockSpec, context: Context): DependencyChange[] | null {
  const [from, to] = [before, after].map((spec) => directDependencies(spec, context));
  if (!from || !to) return null;
  return [...new Set([...from.keys(), ...to.keys()])]
    .sort()
    .map((name) => ({ name, from: from.get(name) ?? null, to: to.get(name) ?? null }))
    .filter((change) => change.from !== change.to);
}

function directDependencies(spec: LockSpec, context: Context): Map<string, string> | undefined {
  const packages = unlessCorrupt(() => readLock(spec, context))?.packages;
  if (!packages) return undefined;
  const direct = (packages[`node_modules/${spec.package}`]?.requires ?? []).flatMap((folder) => packages[folder] ?? []);
  return new Map([
    ...direct.map(({ name, version }) => [name, version] as const),
    ...Object.entries(spec.companions ?? {}),
  ]);
}
