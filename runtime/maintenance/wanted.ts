import { readFileSync } from "node:fs";
import { loadCatalog } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { addonTrees } from "../home/extras-trees.js";
import { isNodeTree } from "../node/downloaded.js";
import { keyOf, labelOf } from "../store/layout.js";
import type { TreeSpec } from "../store/tree.js";
import { hasBuildFor, specOf, storedName } from "../versions/agents-here.js";
import { effectiveVersion } from "../versions/effective.js";
import { previousVersion, readHistory } from "../versions/history.js";
import { entryFor, readPins, type Selection } from "../versions/pins.js";

export type Release = Pick<TreeSpec, "package" | "version">;

/** What pruning must leave. Pins are read at each question, since another operator may be changing them. */
export interface Wanted {
  tree(spec: TreeSpec): boolean;
  release(release: Release): boolean;
}

interface Scope {
  /** A descriptor that the caller passed in, and that may be in no file. */
  readonly also?: AgentDescriptor;
  /** Nobody asked for this pruning: it spares what was lately run without a pin, and is not about add-ons. */
  readonly automatic?: boolean;
}

export async function findWanted({ also, automatic }: Scope, context: Context): Promise<Wanted> {
  const catalog = await loadCatalog(context);
  const agents = [...catalog.agents, ...(also ? [also] : [])];
  const broken = catalog.problems.map(({ file }) => textOf(file));
  const addons = automatic ? [] : addonTrees(context).map(({ spec }) => spec);
  const owners = (name: string): AgentDescriptor[] => agents.filter((agent) => storedName(agent) === name);

  const selections = (agent: AgentDescriptor): Selection[] =>
    [
      effectiveVersion(agent, context),
      agent.adapter && previousVersion(agent, context),
      ...((automatic && entryFor(agent, readHistory(context))?.oneOffs) || []),
    ].filter((selection) => selection !== undefined);

  /** Of agents whose descriptor is not at hand: a host program's own, or one that cannot be read just now. */
  const isStrangers = ({ package: name, version }: Release): boolean => {
    const theirs = <Entry extends { package: string }>(entries: ReadonlyMap<string, Entry>): Entry[] =>
      [...entries].flatMap(([id, entry]) => (entry.package === name && !agents.some((a) => a.id === id) ? entry : []));
    const pinned = theirs(readPins(context)).flatMap(({ pinned, previous }) => [pinned, previous]);
    const used = automatic || broken.length > 0 ? theirs(readHistory(context)) : [];
    return (
      [...pinned, ...used.flatMap(({ defaults, oneOffs }) => [...defaults, ...oneOffs])].some(
        (selection) => selection?.version === version,
      ) || broken.some((text) => owners(name).length === 0 || text.includes(`"${name}"`))
    );
  };

  return {
    tree: (spec) =>
      isNodeTree(spec) ||
      isStrangers(spec) ||
      [
        ...addons.map((addon) => ({ ...addon, platform: spec.platform })),
        ...owners(spec.package)
          .filter((agent) => hasBuildFor(agent, spec.platform))
          .flatMap((agent) => selections(agent).map((selection) => specOf(agent, selection, spec.platform))),
      ].some((wanted) => keyOf(wanted) === keyOf(spec)),
    release: (release) =>
      isStrangers(release) ||
      addons.map(labelOf).includes(labelOf(release)) ||
      owners(release.package).some((agent) => selections(agent).some(({ version }) => version === release.version)),
  };
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
