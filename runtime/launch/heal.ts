import { type Context, warn } from "../../base/context.js";
import { tidy } from "../maintenance/tidy.js";
import { repairTree } from "../store/repair.js";
import type { Tree } from "../store/tree.js";
import { verifyTree } from "../store/verify.js";

/** After an early exit: hashes the whole tree, and rebuilds it if it is damaged. Says whether it was. */
export async function healTree(tree: Tree, context: Context): Promise<boolean> {
  const damage = await verifyTree(tree, context);
  const [first, ...more] = damage;
  if (!first) return false;
  const others = more.length > 0 ? ` (and ${more.length} more)` : "";
  warn(context, `Repairing ${tree.spec.package}@${tree.spec.version}: ${first.file} is ${first.problem}${others}`);
  await repairTree(tree.spec, context, { tree, damage });
  await tidy(undefined, context);
  return true;
}
