import rcompare from "semver/functions/rcompare.js";
import valid from "semver/functions/valid.js";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { shown } from "../network/failures.js";
import { type Network, withNetwork } from "../network/network.js";
import { registryFor } from "../network/npm-settings.js";
import { fetchManifest, fetchPackument, notPublished } from "./metadata.js";
import { ageRule, tooYoung, type Verdict } from "./release-age.js";

export interface PublishedVersion extends Verdict {
  readonly version: string;
  readonly stable: boolean;
  /** In ISO form. */
  readonly time?: string;
  readonly deprecated?: string;
}

export interface Published {
  readonly package: string;
  /** Without credentials. */
  readonly registry: string;
  readonly tags: Readonly<Record<string, string>>;
  /** Highest first. */
  readonly versions: readonly PublishedVersion[];
}

export function fetchPublished(name: string, context: Context): Promise<Published> {
  return withNetwork(context, (network) => list(name, network, false));
}

/** One version that may be installed, or else VERSION_NOT_FOUND (after a fresh look-up) or VERSION_TOO_YOUNG. */
export function requirePublished(name: string, version: string, context: Context): Promise<PublishedVersion> {
  return withNetwork(context, async (network) => {
    for (const fresh of [false, true]) {
      const found = (await list(name, network, fresh)).versions.find((one) => one.version === version);
      if (found?.allowed) return found;
      if (found) throw await offerOlder(tooYoung({ name, ...found }, await network.settings()), name, version, network);
    }
    throw await notPublished(name, version, network);
  });
}

export function publishedNodeRanges(roots: Readonly<Record<string, string>>, context: Context): Promise<unknown[]> {
  return withNetwork(context, (network) =>
    Promise.all(
      Object.entries(roots).map(async ([name, version]) => (await fetchManifest(name, version, network)).engines?.node),
    ),
  );
}

/** Adds to VERSION_TOO_YOUNG the newest allowed version below `version`, if the registry can tell. */
export async function offerOlder(
  error: AgentError,
  name: string,
  version: string,
  network: Network,
): Promise<AgentError> {
  const published = await list(name, network, false).catch(() => undefined);
  const older = published?.versions.find((one) => one.stable && one.allowed && rcompare(one.version, version) > 0);
  if (!older) return error;
  const hint = `${error.hint}. The newest allowed version of ${name} is ${older.version}: \`kandev agent pin <agent> ${older.version}\``;
  return new AgentError({ ...error.toJSON(), hint, details: { ...error.details, newestAllowed: older.version } });
}

async function list(name: string, network: Network, fresh: boolean): Promise<Published> {
  const packument = await fetchPackument(name, network, fresh);
  const settings = await network.settings();
  const judge = await ageRule(settings);
  const versions = Object.values(packument.versions)
    .filter(({ version }) => valid(version))
    .sort((left, right) => rcompare(left.version, right.version))
    .map(({ version, deprecated }) => {
      const time = isoTime(packument.time[version]);
      return {
        version,
        stable: !/^[\d.]+-/.test(version),
        time,
        deprecated: deprecated && String(deprecated),
        ...judge(name, time),
      };
    });
  return { package: name, registry: shown(registryFor(name, settings)), tags: packument["dist-tags"], versions };
}

export function isoTime(time: string | undefined): string | undefined {
  return new Date(time ?? "").toJSON() ?? undefined;
}
