import { hasCode } from "../../base/errors.js";
import { childrenOf } from "./folders.js";
import { type Place, storeFolder } from "./layout.js";
import { readPublished } from "./receipt.js";
import type { Tree } from "./tree.js";

/** Every published tree, of any platform, but for those of a newer release. */
export function listTrees(place: Place): Tree[] {
  return childrenOf(storeFolder(place)).flatMap((entry) => {
    try {
      return readPublished(entry) ?? [];
    } catch (error) {
      if (hasCode(error, "STATE_TOO_NEW")) return [];
      throw error;
    }
  });
}
