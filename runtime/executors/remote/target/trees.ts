import { dirname } from "node:path";
import type { LaunchPlan, Mount } from "../../plan.js";
import { lanes } from "../messages.js";
import type { Post } from "./post.js";
import { looksIntact, markDamaged, markUsed, RENEW_MS } from "./receipt.js";
import type { Review } from "./run-command.js";

/** A failure later than this is not put down to the agent's files. */
const EARLY_MS = 10_000;

export type TreeMount = Mount & { readonly digest: string };

/**
 * Asks for each of the plan's trees that is missing or damaged, and keeps them all from being pruned while we live.
 * The result checks them in full if the agent fails early.
 */
export async function holdTrees(plan: LaunchPlan, { channel, annex }: Post): Promise<Review> {
  const trees = plan.mounts.filter((mount): mount is TreeMount => mount.role === "tree");
  const renew = (): void => {
    for (const { target } of trees) markUsed(target);
  };
  renew();
  setInterval(renew, RENEW_MS).unref();

  const kept = trees.filter(({ target }) => looksIntact(target));
  for (const tree of trees.filter((tree) => !kept.includes(tree))) {
    const { receiveTree, pruneTrees } = await annex();
    pruneTrees(dirname(tree.target));
    const archive = channel.inlet(lanes.tree);
    channel.send({ type: "wantTree", digest: tree.digest });
    await receiveTree(archive, tree, plan);
  }

  const start = Date.now();
  return async (exit) => {
    if (exit.code === 0 || Date.now() - start > EARLY_MS) return exit;
    let damaged = false;
    for (const { target, digest } of kept) {
      if (await (await annex()).holdsDigest(target, digest)) continue;
      markDamaged(target);
      damaged = true;
    }
    return damaged ? { ...exit, damaged } : exit;
  };
}
