import { type Context, warn } from "../../base/context.js";
import { findTree, looksIntact } from "./find.js";
import { labelOf } from "./layout.js";
import type { Tree, TreeSpec } from "./tree.js";

/** The tree, installed or repaired first if need be. An intact one costs no request and no write. */
export async function ensureTree(spec: TreeSpec, context: Context): Promise<Tree> {
  const found = findTree(spec, context);
  if (found && (await looksIntact(found, context))) return found;
  if (found) warn(context, `Files of ${labelOf(spec)} are damaged; repairing it`);
  const { installTree } = await import("./install.js");
  return installTree(spec, found, context);
}
