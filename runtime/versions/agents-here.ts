import { type AgentReference, findAgent, loadCatalog } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { type Context, warn } from "../../base/context.js";
import type { Platform } from "../../base/platform.js";
import { listTrees } from "../store/inventory.js";
import type { TreeSpec } from "../store/tree.js";
import { treeSpec } from "../tree-spec.js";
import { effectiveVersion, holding } from "./effective.js";
import type { Selection } from "./pins.js";
import { requestedVersion } from "./requested.js";

export interface Named {
  readonly descriptor: AgentDescriptor;
  /** Exact, if the name had `@<version>`. */
  readonly version?: string;
}

/** Each agent once, however many of its names are given. */
export async function namedAgents(references: readonly AgentReference[], context: Context): Promise<Named[]> {
  const found = new Map<string, Named>();
  for (const reference of references) {
    const { descriptor, version: text } = await findAgent(reference, context);
    const version = text === undefined ? undefined : await requestedVersion(descriptor, text, context);
    found.set(`${descriptor.id}@${version}`, { descriptor, version });
  }
  return [...found.values()];
}

export async function agentsWhere(
  holds: (agent: AgentDescriptor) => boolean,
  context: Context,
): Promise<AgentDescriptor[]> {
  const { agents, problems } = await loadCatalog(context);
  for (const { error } of problems) warn(context, error.message);
  return agents.filter(holds);
}

/** Tells the agents that are pinned, or of which some version is installed. */
export function inUseHere(context: Context): (agent: AgentDescriptor) => boolean {
  const installed = new Set(listTrees(context).map(({ spec }) => spec.package));
  return (agent) => installed.has(storedName(agent) ?? "") || effectiveVersion(agent, context)?.pinnedBy === "operator";
}

/** The `package` of the agent's trees. A native agent has none. */
export function storedName({ id, adapter, archive }: AgentDescriptor): string | undefined {
  return adapter?.package ?? (archive && id);
}

export function specOf(descriptor: AgentDescriptor, selection: Selection, platform: Platform): TreeSpec {
  return treeSpec(holding(descriptor, selection), selection.version, platform);
}

export function hasBuildFor({ adapter, archive }: AgentDescriptor, { os, cpu }: Platform): boolean {
  return Boolean(adapter ?? archive?.platforms[`${os}-${cpu}`]);
}
