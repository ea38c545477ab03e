import { existsSync } from "node:fs";
import { type AgentReference, loadCatalog } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { announce, type Context } from "../../base/context.js";
import { hostPlatform, platformName } from "../../base/platform.js";
import { addonTrees } from "../home/extras-trees.js";
import { findTree } from "../store/find.js";
import { listTrees } from "../store/inventory.js";
import { entryFolder, keyOf, labelOf, receiptPath } from "../store/layout.js";
import { unlessCorrupt } from "../store/receipt.js";
import type { Damage, Tree, TreeSpec } from "../store/tree.js";
import { verifyTree } from "../store/verify.js";
import { hasBuildFor, type Named, namedAgents, specOf, storedName } from "../versions/agents-here.js";
import { effectiveVersion, select } from "../versions/effective.js";

export interface TreeReport {
  /** The agent that it belongs to; `null` for a downloaded Node, or if no descriptor claims it. */
  readonly id: string | null;
  readonly package: string;
  readonly version: string;
  readonly platform: string;
  /** `null` if its receipt is damaged. */
  readonly path: string | null;
  /** The file `.` stands for the tree's own records. */
  readonly damage: readonly Damage[];
}

export interface VerifyResult {
  readonly ok: boolean;
  readonly trees: readonly TreeReport[];
}

export interface Subject {
  readonly owner?: AgentDescriptor;
  readonly spec: TreeSpec;
  readonly tree?: Tree;
}

export async function verify(agent: AgentReference | undefined, context: Context): Promise<VerifyResult> {
  const trees: TreeReport[] = [];
  for (const subject of await subjectsOf(agent, context)) {
    if (isThere(subject, context)) trees.push(await check(subject, context));
  }
  return { ok: trees.every(({ damage }) => damage.length === 0), trees };
}

/** Every version and platform of the agent and its add-ons, or all of the store; and what would be launched here. */
export async function subjectsOf(agent: AgentReference | undefined, context: Context): Promise<Subject[]> {
  const agents: Named[] =
    agent === undefined
      ? (await loadCatalog(context)).agents.map((descriptor) => ({ descriptor }))
      : await namedAgents([agent], context);
  // One home's damaged record must not stand in the way of a repair.
  const addons = unlessCorrupt(() => addonTrees(context)) ?? [];
  const ownerOf = (spec: TreeSpec): AgentDescriptor | undefined =>
    agents.find(({ descriptor, version }) =>
      storedName(descriptor) === spec.package
        ? (version ?? spec.version) === spec.version
        : !version && addons.some((addon) => addon.agent === descriptor.id && labelOf(addon.spec) === labelOf(spec)),
    )?.descriptor;
  const stored = listTrees(context).map((tree) => ({ owner: ownerOf(tree.spec), spec: tree.spec, tree }));

  const platform = hostPlatform(context);
  const launched = agents.flatMap(({ descriptor: owner, version }) => {
    const selection = version ? select(owner, version) : effectiveVersion(owner, context);
    if (!selection || !hasBuildFor(owner, platform)) return [];
    const spec = specOf(owner, selection, platform);
    return { owner, spec, tree: findTree(spec, context) };
  });
  const all = [...launched, ...stored.filter(({ owner }) => owner || agent === undefined)];
  return [...new Map(all.map((subject) => [keyOf(subject.spec), subject])).values()];
}

/** It is installed, if perhaps with a receipt that cannot be read. */
export function isThere({ spec, tree }: Subject, context: Context): boolean {
  return tree !== undefined || existsSync(receiptPath(entryFolder(spec, context)));
}

export async function check(subject: Subject, context: Context): Promise<TreeReport> {
  const { spec, tree } = subject;
  announce(context, `Verifying ${labelOf(spec)}`);
  return reportOn(subject, tree ? await verifyTree(tree, context) : [{ file: ".", problem: "altered" }]);
}

export function reportOn({ owner, spec, tree }: Subject, damage: readonly Damage[]): TreeReport {
  return {
    id: owner?.id ?? null,
    package: spec.package,
    version: spec.version,
    platform: platformName(spec.platform),
    path: tree?.path ?? null,
    damage,
  };
}
