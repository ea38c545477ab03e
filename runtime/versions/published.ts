import { type AgentReference, findAgent } from "../../agents/lookup.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { listTrees } from "../store/inventory.js";
import { fetchPublished, type Published, type PublishedVersion } from "../store/registry/published.js";
import { packageOf } from "./adapter.js";
import { type EffectiveVersion, effectiveVersion, select } from "./effective.js";
import { previousVersion } from "./history.js";

export interface VersionInfo {
  readonly version: string;
  /** When it was published, in ISO form. */
  readonly time: string | null;
  /** The publisher's message. */
  readonly deprecated: string | null;
  /** By your npm release-age rules; `eligibleAt` is when they will allow it. */
  readonly allowed: boolean;
  readonly eligibleAt: string | null;
  readonly installed: boolean;
}

export interface VersionList {
  readonly id: string;
  readonly package: string;
  readonly registry: string;
  /** The one in force. */
  readonly version: string;
  readonly pinnedBy: "default" | "operator";
  readonly shipped: string;
  readonly previous: string | null;
  readonly latest: string | null;
  /** Stable versions, highest first. */
  readonly versions: readonly VersionInfo[];
}

export async function listVersions(agent: AgentReference, context: Context): Promise<VersionList> {
  const { descriptor } = await findAgent(agent, context);
  const name = packageOf(descriptor);
  const { version, pinnedBy } = effectiveVersion(descriptor, context) as EffectiveVersion;
  const published = await fetchPublished(name, context);
  const installed = listTrees(context).flatMap(({ spec }) => (spec.package === name ? spec.version : []));
  return {
    id: descriptor.id,
    package: name,
    registry: published.registry,
    version,
    pinnedBy,
    shipped: select(descriptor).version,
    previous: previousVersion(descriptor, context)?.version ?? null,
    latest: releases(published)[0]?.version ?? null,
    versions: published.versions
      .filter(({ stable }) => stable)
      .map((one) => ({
        version: one.version,
        time: one.time ?? null,
        deprecated: one.deprecated || null,
        allowed: one.allowed,
        eligibleAt: one.eligibleAt ?? null,
        installed: installed.includes(one.version),
      })),
  };
}

/** Stable versions from the `latest` tag downward. What a publisher keeps above that tag is not released yet. */
export function releases({ versions, tags }: Published): PublishedVersion[] {
  const tagged = versions.findIndex(({ version }) => version === tags.latest);
  return versions.slice(Math.max(tagged, 0)).filter(({ stable }) => stable);
}

export async function latestVersion(name: string, context: Context): Promise<string> {
  const published = await fetchPublished(name, context);
  const [latest] = releases(published);
  if (latest) return latest.version;
  throw noRelease(published);
}

export function noRelease({ package: name, registry }: Published): AgentError {
  return new AgentError({
    code: "VERSION_NOT_FOUND",
    message: `${registry} has no stable version of ${name}`,
    hint: "Run a prerelease for one command with `<agent>@<version>`",
  });
}
