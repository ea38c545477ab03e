import { hasCode } from "../../../base/errors.js";
import type { Network } from "../network/network.js";
import { Metadata } from "./arborist.js";
import type { Lock, LockedPackage } from "./lock.js";
import { checked, resolvePackages } from "./resolve.js";
import { type Gap, variantMissing } from "./select.js";

/** Adds a platform package that was not to be had when the lock was made. All else stays as it is. */
export async function fillGap(lock: Lock, { from, name, range }: Gap, network: Network): Promise<Lock> {
  const request = { roots: { [name]: range }, omitPeers: lock.omitPeers, shallow: true };
  const found = await resolvePackages(request, new Metadata(network)).catch((error: unknown) => {
    throw hasCode(error, "VERSION_NOT_FOUND") ? variantMissing(`${name}@${range}`, error) : error;
  });
  const top = `node_modules/${name}`;
  const taken = lock.packages[top];
  const prefix = taken && taken.integrity !== found[top]?.integrity ? `${from}/` : "";
  const move = (locations?: readonly string[]): string[] | undefined => locations?.map((location) => prefix + location);
  const added = Object.entries(found).map(([location, entry]) => [
    prefix + location,
    { ...entry, requires: move(entry.requires), optional: move(entry.optional) },
  ]);
  const parent = lock.packages[from] as LockedPackage;
  const { [name]: _filled, ...gaps } = parent.gaps ?? {};
  const optional = [...(parent.optional ?? []), prefix + top];
  return checked({
    ...lock,
    packages: { ...Object.fromEntries(added), ...lock.packages, [from]: { ...parent, optional, gaps } },
  });
}
