import { gunzipSync } from "node:zlib";
import { AgentError } from "../../../base/errors.js";
import { collect } from "../network/body.js";
import { shown, TransferError } from "../network/failures.js";
import type { Network } from "../network/network.js";
import { registryFor } from "../network/npm-settings.js";
import { fetchResource } from "../network/request.js";

const MOST_BYTES = 256 * 2 ** 20;

/** The rest is dropped at once: a large package's metadata is mostly descriptions and scripts. */
const FIELDS = [
  ...["dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta"],
  ...["bundleDependencies", "bundledDependencies", "bin", "engines", "os", "cpu", "libc", "deprecated"],
];

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly engines?: { readonly node?: string };
  readonly deprecated?: string;
  readonly dist: {
    readonly tarball?: string;
    readonly integrity?: string;
    readonly shasum?: string;
    readonly unpackedSize?: number;
  };
}

export interface Packument {
  readonly name: string;
  readonly "dist-tags": Readonly<Record<string, string>>;
  readonly versions: Readonly<Record<string, Manifest>>;
  readonly time: Readonly<Record<string, string>>;
}

/** The full form, since the short one lacks `libc` and publish times. We keep no copy that could go stale. */
export async function fetchPackument(name: string, network: Network, fresh = false): Promise<Packument> {
  const registry = registryFor(name, await network.settings());
  const url = new URL(`./${encodeURIComponent(name).replace("%40", "@").replace("%2F", "%2f")}`, registry);
  const headers = {
    accept: "application/json",
    "accept-encoding": "gzip",
    ...(fresh && { "cache-control": "no-cache" }),
  };
  return fetchResource({ url, what: name, registry, headers }, network, async (body, response) => {
    const bytes = (await collect(body, MOST_BYTES)) ?? Buffer.alloc(0);
    try {
      const zipped = response.headers["content-encoding"] === "gzip";
      return trim(name, JSON.parse(String(zipped ? gunzipSync(bytes, { maxOutputLength: MOST_BYTES }) : bytes)));
    } catch {
      throw new TransferError("its answer is not package metadata");
    }
  });
}

/** A cache on the way can hide a new version, so a miss gets one fresh look-up. */
export async function fetchManifest(name: string, version: string, network: Network): Promise<Manifest> {
  for (const fresh of [false, true]) {
    const manifest = (await fetchPackument(name, network, fresh)).versions[version];
    if (manifest) return manifest;
  }
  throw await notPublished(name, version, network);
}

export async function notPublished(name: string, wanted: string, network: Network): Promise<AgentError> {
  return new AgentError({
    code: "VERSION_NOT_FOUND",
    message: `The registry ${shown(registryFor(name, await network.settings()))} has no ${name}@${wanted}`,
    hint: `See what it has with \`npm view ${name} versions\``,
  });
}

type Raw = Record<string, Record<string, unknown> | undefined>;

function trim(name: string, raw: Raw): Packument {
  if (!raw.versions && !raw.time && !raw.name) throw new TypeError("Not a packument");
  const versions: Record<string, Manifest> = Object.create(null);
  for (const [version, manifest] of Object.entries((raw.versions ?? {}) as Record<string, Raw | undefined>)) {
    // Mirrors list versions that they do not hold.
    if (!manifest?.version || !manifest.dist) continue;
    const { tarball, integrity, shasum, unpackedSize } = manifest.dist as Manifest["dist"];
    const fields = Object.fromEntries(
      FIELDS.filter((field) => manifest[field]).map((field) => [field, manifest[field]]),
    );
    versions[version] = { ...fields, name, version, dist: { tarball, integrity, shasum, unpackedSize } };
  }
  return { name, versions, "dist-tags": { ...raw["dist-tags"] }, time: { ...raw.time } } as Packument;
}
