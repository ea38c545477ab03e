import type { Context } from "../../base/context.js";
import { explainDiskError } from "../../base/errors.js";
import { keepArchive } from "./build/archive-tree.js";
import { inParallel } from "./build/in-parallel.js";
import { largestFirst } from "./build/npm-tree.js";
import { trackProgress } from "./build/progress.js";
import { recordIntegrity } from "./checksums.js";
import { labelOf } from "./layout.js";
import { writeLock } from "./lock/files.js";
import { planInstall } from "./lock/plan.js";
import { type Network, withNetwork } from "./network/network.js";
import { fetchTarball } from "./registry/tarball.js";
import { putTarball, readTarball } from "./tarballs.js";
import type { NpmTreeSpec, TreeSpec } from "./tree.js";

/** Keeps the lock and every tarball that a tree is built from, without building it, and returns their integrities. */
export function fetchTarballs(spec: TreeSpec, context: Context): Promise<string[]> {
  return withNetwork(context, async (network) => {
    if (spec.source === "npm") return fetchPackages(spec, network);
    const integrity = await keepArchive(spec, network);
    recordIntegrity(spec, integrity, context);
    return [integrity];
  }).catch((error: unknown) => {
    throw explainDiskError(error);
  });
}

async function fetchPackages(spec: NpmTreeSpec, network: Network): Promise<string[]> {
  const { context } = network;
  const { lock, packages } = await planInstall(spec, false, network);
  const distinct = largestFirst(packages).map(([first]) => first);
  const progress = trackProgress(labelOf(spec), distinct.length, context);
  await inParallel(distinct, network, async (wanted, shared) => {
    if (!(await readTarball(wanted.integrity, context))) {
      await fetchTarball(wanted, shared, (body, expected) => putTarball(body, expected, context, progress.received));
    }
    progress.finished();
  });
  writeLock(spec, lock, context);
  return distinct.map(({ integrity }) => integrity);
}
