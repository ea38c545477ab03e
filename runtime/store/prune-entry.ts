import { existsSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { hasCode } from "../../base/errors.js";
import { ageOf, childrenOf, isAbandoned } from "./folders.js";
import { buildOf, listingPath, receiptPath, treePath, turnPath } from "./layout.js";
import { ownerState } from "./owner.js";
import { publish, readPublished } from "./receipt.js";
import type { Tree } from "./tree.js";
import { tryTurn } from "./turn.js";

/** How long a live process may take between installing a tree and pinning or launching it. */
const FRESH_MS = 10 * 60_000;

export interface Rules {
  readonly keep: (tree: Tree) => boolean;
  readonly isInUse: (treePath: string) => boolean;
  readonly dryRun: boolean;
}

export interface Doomed {
  readonly kind: "tree" | "superseded" | "staging";
  readonly path: string;
  readonly tree?: Tree;
}

/** Decides which builds of an entry go and, unless this is a dry run, unpublishes them. */
export function condemnBuilds(entry: string, rules: Rules): Doomed[] {
  try {
    const doomed = choose(entry, rules);
    // Taking the turn also clears away one that a killed process left.
    if (rules.dryRun || (doomed.length === 0 && !existsSync(turnPath(entry)))) return doomed;
  } catch (error) {
    if (hasCode(error, "STATE_TOO_NEW")) return [];
    throw error;
  }
  const release = tryTurn(turnPath(entry));
  try {
    return release ? choose(entry, rules).filter((build) => withdraw(entry, build, rules)) : [];
  } finally {
    release?.();
  }
}

function choose(entry: string, { keep, isInUse }: Rules): Doomed[] {
  const tree = readPublished(entry);
  const current = tree && buildOf(tree.path);
  const others = childrenOf(entry).filter((path) => ![current, receiptPath(entry), turnPath(entry)].includes(path));
  const doomed = others.flatMap((path): Doomed[] => {
    if (existsSync(listingPath(path))) return isFresh(path) ? [] : [{ kind: "superseded", path }];
    return isAbandoned(path) ? [{ kind: "staging", path }] : [];
  });
  if (tree && current && !keep(tree) && !isFresh(current)) doomed.push({ kind: "tree", path: current, tree });
  return doomed.filter(({ path }) => !isInUse(treePath(path)));
}

function isFresh(build: string): boolean {
  const state = ownerState(basename(build));
  return (state === "alive" || state === "unknown") && ageOf(listingPath(build)) < FRESH_MS;
}

/** A launch records itself and then looks for its tree again, so one of us always sees the other. */
function withdraw(entry: string, { tree }: Doomed, { isInUse }: Rules): boolean {
  if (!tree) return true;
  rmSync(receiptPath(entry), { force: true });
  if (!isInUse(tree.path)) return true;
  publish(entry, tree);
  return false;
}
