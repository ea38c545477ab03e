import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { recordImport } from "../maintenance/imported.js";
import { archiveIntegrity, recordIntegrity } from "../store/checksums.js";
import { listTrees } from "../store/inventory.js";
import { labelOf } from "../store/layout.js";
import { lockName, readLock, readShippedLock, writeLock } from "../store/lock/files.js";
import type { Lock, LockedPackage } from "../store/lock/lock.js";
import { selectPackages } from "../store/lock/select.js";
import { unlessCorrupt } from "../store/receipt.js";
import { repairTree } from "../store/repair.js";
import { putTarball } from "../store/tarballs.js";
import type { ArchiveTreeSpec } from "../store/tree.js";
import { treeSpec } from "../tree-spec.js";
import { hasBuildFor } from "../versions/agents-here.js";
import { extentBlocks } from "./archive.js";
import type { Bundle } from "./open.js";
import { formatPlatform, parsePlatform } from "./platforms.js";

/** A bundle can be whole and still have other bytes for a package than this machine has on record. */
export function requireAgreement(bundle: Bundle, agents: readonly AgentDescriptor[], context: Context): void {
  const identity = (one: LockedPackage): string => `${one.name}@${one.version} ${one.integrity.split("-")[0]}`;
  for (const { spec, lock } of bundle.trees) {
    const ours = [readShippedLock(spec), unlessCorrupt(() => readLock(spec, context))];
    const known = new Map(ours.flatMap(packagesOf).map((one) => [identity(one), one.integrity]));
    const other = packagesOf(lock).find((one) => (known.get(identity(one)) ?? one.integrity) !== one.integrity);
    if (other) throw disagreement(`${other.name}@${other.version}`);
  }
  for (const { spec, integrity } of describedDownloads(bundle, agents)) {
    if ((archiveIntegrity(spec, context) ?? integrity) !== integrity) throw disagreement(labelOf(spec));
  }
}

/** Tarballs come before the locks that name them, so that a killed import leaves no lock that cannot be installed. */
export async function unload(
  file: number,
  bundle: Bundle,
  agents: readonly AgentDescriptor[],
  context: Context,
): Promise<void> {
  for (const { spec, tarballs } of bundle.trees) recordImport(spec, tarballs, context);
  for (const { id, version, integrity } of bundle.downloads)
    recordImport({ package: id, version }, [integrity], context);
  for (const [integrity, extent] of bundle.tarballs) {
    const expected = { integrity, what: "A tarball of the bundle", hint: "The file is changing; import it again" };
    await putTarball(extentBlocks(file, extent, context.signal), expected, context);
  }
  for (const { spec, integrity } of describedDownloads(bundle, agents)) recordIntegrity(spec, integrity, context);
  for (const tree of bundle.trees) await adoptLock(tree, bundle.platforms, context);
}

/** A version that this machine resolved by itself may have other dependencies. The bundle's are then installed. */
async function adoptLock(
  { spec, lock }: Bundle["trees"][number],
  platforms: string[],
  context: Context,
): Promise<void> {
  const former = unlessCorrupt(() => readLock(spec, context));
  writeLock(spec, lock, context);
  for (const { spec: installed } of former ? listTrees(context) : []) {
    if (installed.source !== "npm" || lockName(installed) !== lockName(spec)) continue;
    if (!platforms.includes(formatPlatform(installed.platform))) continue;
    const contents = (of: Lock): string =>
      String(
        selectPackages(of, installed)
          .packages.map(({ location, integrity }) => location + integrity)
          .sort(),
      );
    if (former && contents(former) !== contents(lock)) await repairTree(installed, context);
  }
}

function describedDownloads(
  { downloads }: Bundle,
  agents: readonly AgentDescriptor[],
): { spec: ArchiveTreeSpec; integrity: string }[] {
  return downloads.flatMap(({ id, version, platform: name, integrity }) => {
    const platform = parsePlatform(name);
    const agent = agents.find((one) => one.id === id && one.archive?.version === version && hasBuildFor(one, platform));
    return agent ? { spec: treeSpec(agent, version, platform) as ArchiveTreeSpec, integrity } : [];
  });
}

function packagesOf(lock: Lock | undefined): LockedPackage[] {
  return Object.values(lock?.packages ?? {});
}

function disagreement(label: string): AgentError {
  return new AgentError({
    code: "INTEGRITY_MISMATCH",
    message: `The bundle has other bytes for ${label} than this machine has on record`,
    hint: "Find out where the bundle comes from, and export it anew from a registry that you trust",
  });
}
