import { join } from "node:path";
import type { Context } from "../../base/context.js";
import { shortHash } from "../../base/short-hash.js";
import { readState, type StateKind, writeState } from "../../base/state-file.js";
import type { LaunchRequest } from "../launch/resolve.js";
import { canonical, checkedFolder } from "../store/layout.js";
import { unlessCorrupt } from "../store/receipt.js";
import type { Tree } from "../store/tree.js";
import type { Abilities } from "./changes.js";

const passFile: StateKind<Abilities> = {
  what: "probe record",
  remedy: "Delete it",
  parse: (data) =>
    [data.models, data.modes, data.capabilities].every(Array.isArray) ? (data as unknown as Abilities) : undefined,
};

export function readPass(request: LaunchRequest, tree: Tree, context: Context): Abilities | undefined {
  return unlessCorrupt(() => readState(passPath(request, tree, context), passFile));
}

export function writePass(request: LaunchRequest, tree: Tree, abilities: Abilities, context: Context): void {
  try {
    writeState(passPath(request, tree, context), abilities);
  } catch {
    // A read-only cache costs another probe, and nothing else.
  }
}

/** A pass holds for these files, started this way, in this place. Named by the digest, it is pruned with the tree. */
function passPath({ descriptor, options }: LaunchRequest, tree: Tree, context: Context): string {
  const { executor = "local", image, host, context: cluster } = options;
  const { id, adapter, native, programs, env } = descriptor;
  const how = { id, adapter: { ...adapter, version: undefined, companions: undefined }, native, programs, env };
  const where = { executor: typeof executor === "string" ? executor : executor.name, image, host, cluster };
  return join(checkedFolder(context), `${tree.digest}-passed-${shortHash(canonical({ how, where }))}.json`);
}
