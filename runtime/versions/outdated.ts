import pMap from "p-map";
import gt from "semver/functions/gt.js";
import { builtInAgents } from "../../agents/catalog.js";
import type { AgentReference } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { CallOptions, Context } from "../../base/context.js";
import { AgentError, type Failure } from "../../base/errors.js";
import { fetchPublished, type Published } from "../store/registry/published.js";
import { packageOf } from "./adapter.js";
import { agentsWhere, inUseHere, namedAgents } from "./agents-here.js";
import { type EffectiveVersion, effectiveVersion } from "./effective.js";
import { noRelease, releases } from "./published.js";

const LOOK_UPS_AT_ONCE = 8;

export interface OutdatedOptions extends CallOptions {
  /** By default, those that are installed or pinned, and your own. */
  readonly agents?: readonly AgentReference[];
  /** Looks at every agent, and reports those that are current too. */
  readonly all?: boolean;
}

export interface Freshness {
  readonly id: string;
  readonly package: string;
  readonly version: string;
  readonly pinnedBy: "default" | "operator";
  /** `unknown` when the registry could not tell, and `error` says why. */
  readonly status: "current" | "outdated" | "unknown";
  readonly latest: string | null;
  /** The newest that your npm release-age rules allow. */
  readonly newestAllowed: string | null;
  /** The publisher's message about the version in force. */
  readonly deprecated: string | null;
  readonly error: Failure | null;
}

export async function outdated({ agents = [], all }: OutdatedOptions, context: Context): Promise<Freshness[]> {
  const isInUse = inUseHere(context);
  const matters = (agent: AgentDescriptor): boolean =>
    Boolean(agent.adapter) && (all || !builtInAgents.includes(agent) || isInUse(agent));
  const chosen =
    agents.length > 0
      ? (await namedAgents(agents, context)).map(({ descriptor }) => descriptor)
      : await agentsWhere(matters, context);
  const lookUps = new Map<string, Promise<Published>>();
  const lookUp = (name: string): Promise<Published> =>
    lookUps.get(name) ?? (lookUps.set(name, fetchPublished(name, context)).get(name) as Promise<Published>);
  const found = await pMap(chosen, (agent) => freshness(agent, lookUp, context), { concurrency: LOOK_UPS_AT_ONCE });
  return found.filter(({ status, deprecated }) => all || status !== "current" || deprecated);
}

async function freshness(
  descriptor: AgentDescriptor,
  lookUp: (name: string) => Promise<Published>,
  context: Context,
): Promise<Freshness> {
  const name = packageOf(descriptor);
  const { version, pinnedBy } = effectiveVersion(descriptor, context) as EffectiveVersion;
  const agent = { id: descriptor.id, package: name, version, pinnedBy };
  try {
    const published = await lookUp(name);
    const released = releases(published);
    if (!released[0]) throw noRelease(published);
    return {
      ...agent,
      status: gt(released[0].version, version, { loose: true }) ? "outdated" : "current",
      latest: released[0].version,
      newestAllowed: released.find(({ allowed }) => allowed)?.version ?? null,
      deprecated: published.versions.find((one) => one.version === version)?.deprecated || null,
      error: null,
    };
  } catch (error) {
    context.signal?.throwIfAborted();
    if (!(error instanceof AgentError)) throw error;
    return { ...agent, status: "unknown", latest: null, newestAllowed: null, deprecated: null, error: error.toJSON() };
  }
}
