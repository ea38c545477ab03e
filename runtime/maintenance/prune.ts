import { rmSync } from "node:fs";
import { loadAddons } from "../../agents/addons-lookup.js";
import { loadCatalog } from "../../agents/lookup.js";
import { type CallOptions, type Context, warn } from "../../base/context.js";
import { platformName } from "../../base/platform.js";
import { addonSpec } from "../addon-spec.js";
import { treesInUse } from "../running/records.js";
import { bytesAt } from "../store/folders.js";
import { labelOf, storeFolder, tarballFolder } from "../store/layout.js";
import { ownerState } from "../store/owner.js";
import { pruneStore, type PruneResult as StoreResult } from "../store/prune.js";
import { readPins } from "../versions/pins.js";
import { type Imported, readImports } from "./imported.js";
import { findWanted, type Wanted } from "./wanted.js";

export interface PruneOptions extends CallOptions {
  readonly dryRun?: boolean;
}

export interface Pruned {
  /** `superseded` is a tree that a repair replaced, and `staging` what a killed command left. */
  readonly kind: "tree" | "superseded" | "staging" | "tarball" | "cache";
  readonly path: string;
  readonly bytes: number;
  /** Of a `tree`. */
  readonly package: string | null;
  readonly version: string | null;
  readonly platform: string | null;
}

export interface PruneResult {
  readonly dryRun: boolean;
  readonly dropped: readonly Pruned[];
  /** Freed, or that would be. */
  readonly bytes: number;
  /** What trees and tarballs take afterwards. */
  readonly keptBytes: number;
}

export async function prune({ dryRun = false }: PruneOptions, context: Context): Promise<PruneResult> {
  // A damaged pin file is an error even when there is nothing to ask it about.
  readPins(context);
  for (const { error } of (await loadCatalog(context)).problems) {
    warn(context, `${error.message}\nTrees that may be this agent's are kept`);
  }
  const { dropped, bytes } = await dropUnwanted(await findWanted({}, context), { dryRun }, context);
  const stored = bytesAt(storeFolder(context)) + bytesAt(tarballFolder(context));
  const stillThere = dryRun ? dropped.filter(({ kind }) => kind !== "cache") : [];
  return {
    dryRun,
    dropped: dropped.map(({ tree, ...what }) => ({
      ...what,
      package: tree?.spec.package ?? null,
      version: tree?.spec.version ?? null,
      platform: tree ? platformName(tree.spec.platform) : null,
    })),
    bytes,
    keptBytes: stillThere.reduce((rest, one) => rest - one.bytes, stored),
  };
}

export function dropUnwanted(
  wanted: Wanted,
  how: { dryRun?: boolean; unmeasured?: boolean },
  context: Context,
): Promise<StoreResult> {
  // An imported add-on waits for the home that it will be added to.
  const addons = loadAddons(context)
    .addons.flatMap((addon) => addonSpec(addon) ?? [])
    .map(labelOf);
  const isKept = (record: Imported): boolean =>
    ownerState(record.importer) === "alive" || addons.includes(labelOf(record)) || wanted.release(record);
  const keepTarballs = readImports(context).flatMap((record) => {
    if (isKept(record)) return record.tarballs;
    if (!how.dryRun) rmSync(record.path, { force: true });
    return [];
  });
  const inUse = (): string[] => treesInUse(context);
  return pruneStore({ keep: ({ spec }) => wanted.tree(spec), inUse, keepTarballs, ...how }, context);
}
