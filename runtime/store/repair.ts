import type { Context } from "../../base/context.js";
import type { Wreck } from "./build/salvage.js";
import { findTree } from "./find.js";
import type { Tree, TreeSpec } from "./tree.js";

/**
 * Builds the tree anew, in another folder. Only a tarball that is itself damaged or gone is downloaded.
 * With `wreck`, only damaged files are written again.
 */
export async function repairTree(spec: TreeSpec, context: Context, wreck?: Wreck): Promise<Tree> {
  const replaced = findTree(spec, context);
  const { installTree } = await import("./install.js");
  return installTree(spec, replaced, context, wreck);
}
