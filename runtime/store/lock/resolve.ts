import type Arborist from "@npmcli/arborist";
import { type Context, warn } from "../../../base/context.js";
import { AgentError, hasCode, messageOf } from "../../../base/errors.js";
import { withNetwork } from "../network/network.js";
import type { Manifest } from "../registry/metadata.js";
import { isoTime } from "../registry/published.js";
import { explainFailure, idealTree, Metadata, type Request } from "./arborist.js";
import { isLock, type Lock, type LockedPackage, type LockSpec, rootsOf } from "./lock.js";
import { constraintsInName } from "./variant.js";

type Node = Arborist.Node;
type Packages = Record<string, LockedPackage>;

/** Resolves a version against the user's registry, for every platform. Nothing is stored. */
export function resolveLock(spec: LockSpec, context: Context): Promise<Lock> {
  return withNetwork(context, async (network) => {
    const request = { roots: rootsOf(spec), ...(spec.omitPeers && { omitPeers: true }) };
    return checked({ ...request, packages: await resolvePackages(request, new Metadata(network)) });
  });
}

export function checked(lock: Lock): Lock {
  const roots = Object.keys(lock.roots).join(" and ");
  if (isLock(lock)) return lock;
  const message = `The registry's metadata for ${roots} has a malformed name, version, checksum or bin`;
  throw new AgentError({ code: "INSTALL_FAILED", message, hint: "Use another version of the package" });
}

export async function resolvePackages(request: Request, metadata: Metadata): Promise<Packages> {
  let root: Node;
  try {
    root = await idealTree(request, metadata);
  } catch (error) {
    if (metadata.refresh([error])) return resolvePackages(request, metadata);
    throw await explainFailure(error, metadata);
  }
  const packages: Packages = {};
  const reached = new Set(Object.keys(request.roots).flatMap((name) => root.children.get(name) ?? []));
  const skipped: [name: string, failure: unknown][] = [];
  for (const node of reached) {
    const [requires, optional, gaps]: [string[], string[], Record<string, string>] = [[], [], {}];
    for (const { name, spec, to, type } of node.edgesOut.values()) {
      // Bundled dependencies come inside the tarball.
      if (!to || type === "peerOptional" || (node.package.bundleDependencies as string[] | undefined)?.includes(name))
        continue;
      const failure = failureBelow(to);
      if (failure && constraintsInName(name)) gaps[name] = spec;
      else if (failure) skipped.push([name, failure]);
      else (type === "optional" ? optional : requires).push(to.location);
      if (!failure) reached.add(to);
    }
    const links = { requires: requires.sort(), optional: optional.sort(), gaps };
    packages[node.location] = withoutEmpty({ ...(await describe(node, metadata)), ...links });
  }
  if (metadata.refresh(skipped.map(([, failure]) => failure))) return resolvePackages(request, metadata);
  for (const [name, failure] of skipped) {
    const error = await explainFailure(failure, metadata);
    // A fault that may pass must not be frozen into the lock.
    if (!hasCode(error, "VERSION_NOT_FOUND", "UNSUPPORTED")) throw error;
    warn(metadata.network.context, `Leaving out the optional package ${name}. ${messageOf(error)}`);
  }
  return packages;
}

/** Why a package, or one that it cannot do without, could not be resolved. */
function failureBelow(top: Node): unknown {
  const nodes = new Set([top]);
  for (const node of nodes) {
    if (node.errors.length > 0) return node.errors[0];
    for (const { to, optional } of node.edgesOut.values()) if (to && !optional) nodes.add(to);
  }
  return undefined;
}

async function describe(node: Node, metadata: Metadata): Promise<LockedPackage> {
  const { name, version, dist, engines, bin, os, cpu, libc } = node.package as unknown as Manifest &
    Partial<LockedPackage>;
  const list = (value: unknown): string[] => [value ?? []].flat().map(String);
  return {
    name,
    version,
    integrity: integrityOf(name, version, dist),
    time: isoTime((await metadata.get(name)).time[version]),
    size: Number(dist.unpackedSize) || undefined,
    os: list(os),
    cpu: list(cpu),
    libc: list(libc),
    node: typeof engines?.node === "string" ? engines.node : undefined,
    bin,
  };
}

function integrityOf(name: string, version: string, { integrity, shasum }: Manifest["dist"]): string {
  const sums = String(integrity).split(/[\s?]+/);
  const strongest = ["sha512-", "sha384-", "sha256-", "sha1-"].flatMap((kind) =>
    sums.filter((sum) => sum.startsWith(kind)),
  );
  if (strongest[0]) return strongest[0];
  if (shasum) return `sha1-${Buffer.from(String(shasum), "hex").toString("base64")}`;
  const message = `The registry gives no checksum for ${name}@${version}`;
  throw new AgentError({
    code: "INTEGRITY_MISMATCH",
    message,
    hint: "Ask whoever runs the registry to publish checksums",
  });
}

function withoutEmpty(entry: LockedPackage): LockedPackage {
  const isGiven = (value: unknown): boolean =>
    typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== undefined;
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => isGiven(value))) as unknown as LockedPackage;
}
