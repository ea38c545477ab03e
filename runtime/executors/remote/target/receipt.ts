import { lstatSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { STATE_FORMAT, writeState } from "../../../../base/state-file.js";

/** How often a running launch renews its claim on a tree. */
export const RENEW_MS = 5 * 60_000;

/** Watched files are given this time, so that any write shows, and all who receive a tree write the same receipt. */
const FIXED_SECONDS = 499_162_500;

/** It lies beside the tree. Its own time is that of the tree's last use. */
export const receiptPath = (tree: string): string => `${tree}.json`;

/** Notes the state of the `watched` files in `draft`, which is about to become `tree`. */
export function writeReceipt(tree: string, draft: string, watched: readonly string[]): void {
  for (const file of watched) utimesSync(join(draft, file), FIXED_SECONDS, FIXED_SECONDS);
  writeState(receiptPath(tree), { files: watched.map((file) => [file, stateOf(join(draft, file))]) });
}

/** The cheap check. A receipt that cannot be read fails it, and costs one transfer. */
export function looksIntact(tree: string): boolean {
  try {
    const { format, files } = JSON.parse(readFileSync(receiptPath(tree), "utf8"));
    const unchanged = ([file, state]: [string, string]): boolean => stateOf(join(tree, file)) === state;
    return format === STATE_FORMAT && lstatSync(tree).isDirectory() && files.every(unchanged);
  } catch {
    return false;
  }
}

export function markUsed(tree: string): void {
  try {
    utimesSync(receiptPath(tree), new Date(), new Date());
  } catch {
    // Another launch has found the tree damaged, or it belongs to another user of a shared volume.
  }
}

export function markDamaged(tree: string): void {
  rmSync(receiptPath(tree), { force: true });
}

function stateOf(path: string): string {
  const { size, mode, mtimeMs } = lstatSync(path);
  return `${size}:${mode & 0o100}:${mtimeMs}`;
}
