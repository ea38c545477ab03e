import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import type { Context } from "../../base/context.js";
import { explainDiskError, hasCode } from "../../base/errors.js";
import { ifPresent } from "../../base/files.js";
import { removeTree } from "../../base/remove.js";
import { bytesAt, childrenOf, isAbandoned } from "./folders.js";
import * as layout from "./layout.js";
import { type BuildNotes, readNotes } from "./notes.js";
import { condemnBuilds, type Doomed } from "./prune-entry.js";
import { tarballPath } from "./tarballs.js";
import type { Tree } from "./tree.js";
import { removeIfEmpty } from "./turn.js";

export interface PruneOptions {
  readonly keep: (tree: Tree) => boolean;
  /** The paths of trees that agents run from. A function is asked again just before a tree goes. */
  readonly inUse: readonly string[] | (() => readonly string[]);
  /** Integrities to keep although no tree needs them. */
  readonly keepTarballs?: readonly string[];
  readonly dryRun?: boolean;
  /** Nobody will read the sizes, so they are 0 and no folder is walked for them. */
  readonly unmeasured?: boolean;
}

export interface Dropped extends Omit<Doomed, "kind"> {
  readonly kind: Doomed["kind"] | "tarball" | "cache";
  readonly bytes: number;
}

export interface PruneResult {
  readonly dropped: readonly Dropped[];
  readonly bytes: number;
}

type Candidate = Omit<Dropped, "bytes">;

/** Drops trees that are neither kept nor in use, and then all that no remaining build needs. */
export async function pruneStore(options: PruneOptions, context: Context): Promise<PruneResult> {
  const { keep, inUse, keepTarballs = [], dryRun = false } = options;
  const real = (path: string): string => ifPresent(() => realpathSync(path)) ?? path;
  const isInUse = (path: string): boolean =>
    (typeof inUse === "function" ? inUse() : inUse).map(real).includes(real(path));
  const dropped: Dropped[] = [];
  const drop = async (candidates: readonly Candidate[]): Promise<void> => {
    for (const candidate of candidates) {
      context.signal?.throwIfAborted();
      dropped.push({ ...candidate, bytes: options.unmeasured ? 0 : bytesAt(candidate.path) });
      if (!dryRun) removeTree(candidate.path);
      await breathe();
    }
  };
  try {
    for (const entry of childrenOf(layout.storeFolder(context))) {
      await drop(condemnBuilds(entry, { keep, isInUse, dryRun }));
      if (!dryRun) removeIfEmpty(entry);
    }
    await drop(unneeded(new Set(dropped.map(({ path }) => path)), keepTarballs, context));
  } catch (error) {
    throw explainDiskError(error);
  }
  return { dropped, bytes: dropped.reduce((sum, { bytes }) => sum + bytes, 0) };
}

function unneeded(gone: ReadonlySet<string>, keepTarballs: readonly string[], context: Context): Candidate[] {
  // Listed before the builds are, so that what an install adds meanwhile is not among them.
  const partial = layout.partialFolder(context);
  const tarballs = childrenOf(layout.tarballFolder(context)).filter((path) => path !== partial);
  const caches = [layout.primedFolder(context), layout.checkedFolder(context)].flatMap(childrenOf);
  const builds = childrenOf(layout.storeFolder(context))
    .flatMap(childrenOf)
    .filter((build) => !gone.has(build));
  const notes = builds.map(notesOf);
  const needed = new Set(
    [...keepTarballs, ...notes.flatMap((note) => note?.tarballs ?? [])].map((integrity) =>
      tarballPath(integrity, context),
    ),
  );
  const digests = new Set(notes.map((note) => note?.digest));
  const unfinished = childrenOf(partial).filter(isAbandoned);
  // A build whose notes cannot be read may need anything.
  const known = !notes.includes(undefined);
  return [
    ...unfinished.map((path): Candidate => ({ kind: "staging", path })),
    ...tarballs.filter((path) => known && !needed.has(path)).map((path): Candidate => ({ kind: "tarball", path })),
    ...caches
      .filter((path) => known && /^[0-9a-f]{32}/.test(basename(path)) && !digests.has(basename(path).slice(0, 32)))
      .map((path): Candidate => ({ kind: "cache", path })),
  ];
}

function notesOf(build: string): Partial<BuildNotes> | undefined {
  try {
    return readNotes(build) ?? {};
  } catch (error) {
    if (hasCode(error, "STATE_CORRUPT", "STATE_TOO_NEW")) return undefined;
    throw error;
  }
}
