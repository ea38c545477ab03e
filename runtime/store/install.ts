import { existsSync } from "node:fs";
import { join } from "node:path";
import { announce, type Context, warn } from "../../base/context.js";
import { explainDiskError } from "../../base/errors.js";
import { makeFolders } from "../../base/files.js";
import { removeTree } from "../../base/remove.js";
import { buildNpmTree } from "./build/npm-tree.js";
import type { Wreck } from "./build/salvage.js";
import { seal } from "./build/seal.js";
import { findTree, looksIntact } from "./find.js";
import { childrenOf, isAbandoned } from "./folders.js";
import { entryFolder, labelOf, listingPath, partialFolder, receiptPath, treePath, turnPath } from "./layout.js";
import { withNetwork } from "./network/network.js";
import { ownedName } from "./owner.js";
import { publish } from "./receipt.js";
import type { Tree, TreeSpec } from "./tree.js";
import { removeIfEmpty, takeTurn } from "./turn.js";

/** Builds a tree and publishes it in place of `replaced`, unless another process does so first. */
export async function installTree(
  spec: TreeSpec,
  replaced: Tree | undefined,
  context: Context,
  wreck?: Wreck,
): Promise<Tree> {
  const entry = entryFolder(spec, context);
  const onWait = (): void => announce(context, `Waiting for another install of ${labelOf(spec)}`);
  try {
    const release = await takeTurn(turnPath(entry), context.signal, onWait);
    try {
      const rival = findTree(spec, context);
      if (rival && rival.path !== replaced?.path && (await looksIntact(rival, context))) return rival;
      const unreadable = !rival && existsSync(receiptPath(entry));
      if (unreadable) warn(context, `The receipt of ${labelOf(spec)} is damaged; rebuilding it`);
      sweep(entry, context);
      return await buildAndPublish(spec, entry, Boolean(replaced) || unreadable, context, wreck);
    } finally {
      release();
      removeIfEmpty(entry);
    }
  } catch (error) {
    context.signal?.throwIfAborted();
    throw explainDiskError(error);
  }
}

async function buildAndPublish(
  spec: TreeSpec,
  entry: string,
  repair: boolean,
  context: Context,
  wreck?: Wreck,
): Promise<Tree> {
  const build = join(entry, ownedName());
  try {
    makeFolders(treePath(build));
    const built = await withNetwork(context, async (network) => {
      if (spec.source === "npm") return buildNpmTree(spec, build, repair, network, wreck);
      const { buildArchiveTree } = await import("./build/archive-tree.js");
      return buildArchiveTree(spec, build, network);
    });
    const tree = seal(spec, build, built);
    context.signal?.throwIfAborted();
    publish(entry, tree);
    return tree;
  } catch (error) {
    discard(build);
    throw error;
  }
}

/** Removes what killed installs left. */
function sweep(entry: string, context: Context): void {
  const candidates = [...childrenOf(entry), ...childrenOf(partialFolder(context))];
  const kept = [receiptPath(entry), turnPath(entry)];
  const left = candidates.filter((path) => !kept.includes(path) && isAbandoned(path) && !existsSync(listingPath(path)));
  for (const path of left) discard(path);
}

function discard(path: string): void {
  try {
    removeTree(path);
  } catch {
    // A failed clean-up must not hide what went wrong before it; a later install or prune sweeps up.
  }
}
