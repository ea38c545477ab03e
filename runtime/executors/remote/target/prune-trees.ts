import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../../../base/files.js";
import { removeTree } from "../../../../base/remove.js";
import { RENEW_MS, receiptPath } from "./receipt.js";

/** With the one that is about to arrive. */
export const TREES_KEPT = 8;
/** Process ids say nothing across pods that share a volume, so a tree is in use if its claim was renewed lately. */
const IN_USE_MS = 12 * RENEW_MS;

/** Makes room for one more tree: drops those that were used longest ago, and what killed transfers left. */
export function pruneTrees(store: string): void {
  const timeOf = (path: string): number | undefined => lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const entries = (ifPresent(() => readdirSync(store)) ?? [])
    .filter((name) => !name.endsWith(".json"))
    .map((name) => {
      const path = join(store, name);
      return { path, isTree: !name.includes("."), used: timeOf(receiptPath(path)) ?? timeOf(path) ?? 0 };
    })
    .sort((a, b) => b.used - a.used);
  const recent = entries.filter(({ isTree }) => isTree).slice(0, TREES_KEPT - 1);
  for (const entry of entries) {
    if (recent.includes(entry) || Date.now() - entry.used < IN_USE_MS) continue;
    // Without its receipt, a half-removed tree is never taken for a whole one.
    for (const path of [receiptPath(entry.path), entry.path]) removeTree(path);
  }
}
