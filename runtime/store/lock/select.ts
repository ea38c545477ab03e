import { AgentError, messageOf } from "../../../base/errors.js";
import { type Platform, platformName } from "../../../base/platform.js";
import type { NpmTreeSpec } from "../tree.js";
import { folderName, type Lock, type LockedPackage } from "./lock.js";
import { constraintsInName, fits, isOutdone } from "./variant.js";

export type Target = Pick<NpmTreeSpec, "platform" | "baselineSuffix">;

export interface Wanted extends LockedPackage {
  readonly location: string;
  /** It is a platform package. */
  readonly variant: boolean;
}

export interface Gap {
  /** The folder of the package that asks for it. */
  readonly from: string;
  readonly name: string;
  readonly range: string;
}

export interface Selection {
  readonly packages: readonly Wanted[];
  /** Platform packages that this target needs and the lock lacks. */
  readonly gaps: readonly Gap[];
}

/** The packages of a lock that one platform gets. */
export function selectPackages(lock: Lock, { platform, baselineSuffix }: Target): Selection {
  const at = (location: string): LockedPackage => lock.packages[location] as LockedPackage;
  const packages: Wanted[] = [];
  const gaps: Gap[] = [];
  const roots = Object.keys(lock.roots).map((name) => `node_modules/${name}`);
  const required = closure(roots, lock);
  const reached = new Set(roots);
  for (const location of reached) {
    const entry = at(location);
    if (!fits(entry, platform)) throw noBuild(entry, platform);
    packages.push({ ...entry, location, variant: !required.has(location) && (entry.os ?? entry.cpu)?.length === 1 });
    const optional = (entry.optional ?? []).filter((child) =>
      [...closure([child], lock)].every((one) => fits(at(one), platform)),
    );
    const absent = Object.entries(entry.gaps ?? {}).filter(([name]) => fits(constraintsInName(name) ?? {}, platform));
    const names = [...optional.map(folderName), ...absent.map(([name]) => name)];
    // A library without a build here, such as one for the clipboard, may never be needed.
    const isProgram = roots.includes(location) || (required.has(location) && entry.bin);
    if (isProgram && lacksOwnVariant(entry, names)) throw noBuild(entry, platform);
    const isBest = (name: string): boolean => !isOutdone(name, names, platform, baselineSuffix);
    for (const child of [...(entry.requires ?? []), ...optional.filter((one) => isBest(folderName(one)))])
      reached.add(child);
    for (const [name, range] of absent) if (isBest(name)) gaps.push({ from: location, name, range });
  }
  return { packages, gaps };
}

export function variantMissing(what: string, cause: unknown): AgentError {
  return new AgentError({
    code: "PLATFORM_PACKAGE_MISSING",
    message: `The platform package ${what} is not available. ${messageOf(cause)}`,
    hint: "Platform packages can appear some time after a release: try again later, or ask for it to be added to your mirror",
    cause,
  });
}

/** These packages with all that they cannot do without. */
function closure(locations: readonly string[], { packages }: Lock): Set<string> {
  const found = new Set(locations);
  for (const location of found) for (const child of packages[location]?.requires ?? []) found.add(child);
  return found;
}

/** A wrapper with `<its name>-<platform>` packages for several systems is nothing without one of them. */
function lacksOwnVariant({ name, optional = [], gaps = {} }: LockedPackage, fitting: readonly string[]): boolean {
  const family = [...optional.map(folderName), ...Object.keys(gaps)].filter((other) => other.startsWith(`${name}-`));
  const systems = new Set(family.flatMap((member) => constraintsInName(member)?.os ?? []));
  return systems.size > 1 && !family.some((member) => fitting.includes(member));
}

function noBuild({ name, version }: LockedPackage, platform: Platform): AgentError {
  return new AgentError({
    code: "PLATFORM_PACKAGE_MISSING",
    message: `${name}@${version} has no build for ${platformName(platform)}`,
    hint: "Use another version, or an executor of another platform, such as `--executor docker`",
  });
}
