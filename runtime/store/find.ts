import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../base/short-hash.js";
import { readState, type StateKind } from "../../base/state-file.js";
import { checkedFolder, entryFolder, keyOf, type Place } from "./layout.js";
import { readPublished, unlessCorrupt } from "./receipt.js";
import type { Tree, TreeFile, TreeSpec } from "./tree.js";

/** Watched files get this time, in seconds, so that any later write shows however coarse the clock is. */
export const INSTALLED_TIME = 499_162_500;

const checkedFile: StateKind<unknown> = { what: "check record", remedy: "Delete it", parse: ({ times }) => times };

/** The installed tree, damaged or not. It reads one file. */
export function findTree(spec: TreeSpec, place: Place): Tree | undefined {
  const tree = readPublished(entryFolder(spec, place));
  return tree && keyOf(tree.spec) === keyOf(spec) ? { ...tree, spec } : undefined;
}

/** The cheap check of programs and native binaries. It hashes only files that were written or copied since. */
export function looksIntact(tree: Tree, place: Place): boolean | Promise<boolean> {
  const touched: TreeFile[] = [];
  const times: number[] = [];
  for (const file of tree.watched ?? []) {
    const [path, kind, size] = file;
    const stats = statIfPossible(`${tree.path}/${path}`);
    if (stats?.size !== size || (kind === "executable" && !isExecutable(stats))) return false;
    times.push(stats.mtimeMs);
    if (stats.mtimeMs !== INSTALLED_TIME * 1000) touched.push(file);
  }
  if (touched.length === 0) return true;
  const record = checkedPath(tree, place);
  if (unlessCorrupt(() => readState(record, checkedFile)) === times.join()) return true;
  return import("./recheck.js").then(({ recheck }) => recheck(tree, touched, record, times.join()));
}

/** Where the times of a copied tree's files are noted, once they have been hashed. */
function checkedPath(tree: Tree, place: Place): string {
  return join(checkedFolder(place), `${tree.digest}-${shortHash(tree.path)}.json`);
}

function isExecutable({ mode }: Stats): boolean {
  // Windows has no such bit.
  return (mode & 0o100) !== 0 || process.platform === "win32";
}

function statIfPossible(path: string): Stats | undefined {
  try {
    const stats = statSync(path);
    return stats.mode & 0o400 ? stats : undefined;
  } catch {
    return undefined;
  }
}
