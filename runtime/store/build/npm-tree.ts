import { lockedNodeRange } from "../engines.js";
import { labelOf, treePath } from "../layout.js";
import { writeLock } from "../lock/files.js";
import { planInstall } from "../lock/plan.js";
import type { Wanted } from "../lock/select.js";
import type { Network } from "../network/network.js";
import { writeNotes } from "../notes.js";
import type { NpmTreeSpec } from "../tree.js";
import { linkBins } from "./bins.js";
import { inParallel } from "./in-parallel.js";
import { packageLayout, unpackPackage } from "./package.js";
import { findPrograms } from "./programs.js";
import { trackProgress } from "./progress.js";
import { salvage, type Wreck } from "./salvage.js";
import type { Built } from "./seal.js";
import { Writer } from "./writer.js";

export async function buildNpmTree(
  spec: NpmTreeSpec,
  build: string,
  repair: boolean,
  network: Network,
  wreck?: Wreck,
): Promise<Built> {
  const { context } = network;
  const { lock, packages } = await planInstall(spec, repair, network);
  const tarballs = [...new Set(packages.map(({ integrity }) => integrity))];
  writeNotes(build, { tarballs });

  const writer = new Writer(treePath(build), labelOf(spec));
  const scripted = packages.filter(({ name }) => spec.scripts?.includes(name));
  // A script may have changed any package, and must find them all as they were published.
  const missing = wreck && scripted.length === 0 ? salvage(wreck, packages, writer) : packages;
  await unpackAll(missing, packages, writer, network);
  linkBins(packages, writer, spec.platform.os, context.os);
  let node = lockedNodeRange(lock);
  if (scripted.length > 0) {
    const { runScripts } = await import("./scripts.js");
    node = await runScripts(scripted, writer, spec.platform, node, context);
  }
  const programs = await findPrograms(spec, packages, [...writer.files.keys()]);
  // A shipped lock is copied too, since our next release may not have it.
  return { writer, programs, tarballs, node, freeze: () => writeLock(spec, lock, context) };
}

async function unpackAll(
  missing: readonly Wanted[],
  packages: readonly Wanted[],
  tree: Writer,
  network: Network,
): Promise<void> {
  const progress = trackProgress(tree.what, missing.length, network.context);
  const salvaged = new Set(tree.files.keys());
  const inner = packages.map(({ location }) => `${location}/`).filter((folder) => folder.includes("/node_modules/"));
  await inParallel(largestFirst(missing), network, async (copies, shared) => {
    for (const wanted of copies) {
      const writer = new Writer(tree.root, `${wanted.name}@${wanted.version}`);
      const nested = inner.filter((folder) => folder.startsWith(`${wanted.location}/node_modules/`));
      await unpackPackage(wanted, writer, packageLayout(wanted, nested, salvaged), progress, shared);
      for (const [path, file] of writer.files) tree.files.set(path, file);
      progress.finished();
    }
  });
}

/** Inflating the largest takes longest, so it starts first. Copies of one tarball go together, to download it once. */
export function largestFirst(packages: readonly Wanted[]): [Wanted, ...Wanted[]][] {
  const weight = ({ size, variant }: Wanted): number => size ?? (variant ? 2 ** 30 : 0);
  const groups = new Map<string, [Wanted, ...Wanted[]]>();
  for (const one of packages.toSorted((left, right) => weight(right) - weight(left))) {
    if (!groups.get(one.integrity)?.push(one)) groups.set(one.integrity, [one]);
  }
  return [...groups.values()];
}
