import Arborist from "@npmcli/arborist";
import maxSatisfying from "semver/ranges/max-satisfying.js";
import { AgentError, hasCode, messageOf } from "../../../base/errors.js";
import { shippedFile } from "../../../base/package-root.js";
import type { Network } from "../network/network.js";
import { fetchPackument, notPublished, type Packument } from "../registry/metadata.js";
import { isoTime } from "../registry/published.js";
import { ageRule, tooYoung } from "../registry/release-age.js";

/** Arborist only ever puts it in the keys of our cache. */
const PLACEHOLDER_REGISTRY = "https://registry.invalid/";

export interface Request {
  readonly roots: Readonly<Record<string, string>>;
  readonly omitPeers?: boolean;
  /** Keep each root's dependencies inside its own folder. */
  readonly shallow?: boolean;
}

/** The metadata of one resolution, fetched by us so that Arborist meets the same proxy, retries and errors. */
export class Metadata {
  readonly #packuments = new Map<string, Promise<Packument>>();
  readonly #refreshed = new Set<string>();

  constructor(readonly network: Network) {}

  get(name: string): Promise<Packument> {
    const packument = this.#packuments.get(name) ?? fetchPackument(name, this.network, this.#refreshed.has(name));
    this.#packuments.set(name, packument);
    return packument;
  }

  /** Makes the next look-up bypass caches, once for each package that lacked a version. Tells whether any will. */
  refresh(failures: readonly unknown[]): boolean {
    const missed = failures.filter((failure) => hasCode(failure, "ETARGET", "ENOVERSIONS")) as {
      package: string;
      name: string;
    }[];
    const names = missed.map((miss) => miss.package ?? miss.name).filter((name) => !this.#refreshed.has(name));
    for (const name of names) {
      this.#refreshed.add(name);
      this.#packuments.delete(name);
    }
    return names.length > 0;
  }
}

export async function idealTree({ roots, omitPeers, shallow }: Request, metadata: Metadata): Promise<Arborist.Node> {
  const { before, minReleaseAgeExclude } = await metadata.network.settings();
  const packumentCache = {
    has: () => true,
    get: (key: string) => metadata.get(decodeURIComponent(key.slice(key.lastIndexOf("/") + 1))),
  };
  const options = {
    // It must exist. No package.json or lockfile is there to have a say, and nothing is written.
    path: shippedFile("locks"),
    registry: PLACEHOLDER_REGISTRY,
    packumentCache,
    before,
    minReleaseAgeExclude,
    legacyPeerDeps: omitPeers,
    installStrategy: shallow ? "shallow" : "hoisted",
    // The lock is for every platform and Node, so this machine's must not matter.
    force: true,
    nodeVersion: null,
    ...{ allowGit: "none", allowRemote: "none", allowFile: "none", allowDirectory: "none" },
  };
  const add = Object.entries(roots).map(([name, range]) => `${name}@${range}`);
  return new Arborist(options as unknown as Arborist.Options).buildIdealTree({ add });
}

/** Our own error for one of Arborist's. */
export async function explainFailure(error: unknown, metadata: Metadata): Promise<unknown> {
  const { network } = metadata;
  if (error instanceof AgentError || network.context.signal?.aborted) return error;
  const { package: named, name: fallback, wanted = "*", code = "" } = error as Record<string, string | undefined>;
  if (hasCode(error, "ETARGET", "ENOVERSIONS")) {
    const name = String(named ?? fallback);
    const { versions, time } = await metadata.get(name);
    const version = maxSatisfying(Object.keys(versions), wanted);
    if (!version) return notPublished(name, wanted, network);
    const settings = await network.settings();
    const published = isoTime(time[version]);
    return tooYoung({ name, version, time: published, ...(await ageRule(settings))(name, published) }, settings);
  }
  const foreign = code.startsWith("EALLOW");
  return new AgentError({
    code: foreign ? "UNSUPPORTED" : "INSTALL_FAILED",
    message: foreign
      ? `The dependency ${String(named).replace(/\/\/[^/@]*@/, "//")} is not in a registry, so it cannot be locked`
      : `The dependencies cannot be resolved: ${messageOf(error)}`,
    hint: "Use another version of the package",
    cause: error,
  });
}
