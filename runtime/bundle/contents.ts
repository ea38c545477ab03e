import type { AgentReference } from "../../agents/lookup.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import type { Platform } from "../../base/platform.js";
import { addonTrees } from "../home/extras-trees.js";
import { canonical } from "../store/layout.js";
import type { TreeSpec } from "../store/tree.js";
import { agentsWhere, inUseHere, type Named, namedAgents, specOf, storedName } from "../versions/agents-here.js";
import { effectiveVersion, select } from "../versions/effective.js";
import { requireStable } from "../versions/requested.js";
import type { BundledAgent } from "./export.js";
import type { Manifest } from "./manifest.js";

export interface Contents {
  readonly agents: BundledAgent[];
  readonly pins: Manifest["pins"];
  readonly trees: ((platform: Platform) => TreeSpec)[];
}

/** The agents' versions in force, and the add-ons that their homes have. */
export async function chooseContents(references: readonly AgentReference[], context: Context): Promise<Contents> {
  const addons = addonTrees(context);
  const isInUse = inUseHere(context);
  const named: Named[] =
    references.length > 0
      ? await namedAgents(references, context)
      : (await agentsWhere((agent) => isInUse(agent) || addons.some((one) => one.agent === agent.id), context)).map(
          (descriptor) => ({ descriptor }),
        );
  if (named.length === 0) throw usage("No agent is installed or pinned");

  const contents: Contents = { agents: [], pins: [], trees: [] };
  for (const { descriptor, version } of named) {
    const { id, name, adapter } = descriptor;
    if (adapter && version) requireStable(descriptor, version);
    const chosen = version
      ? ({ ...select(descriptor, version), pinnedBy: "operator" } as const)
      : effectiveVersion(descriptor, context);
    if (contents.agents.some((other) => other.id === id)) throw usage(`${name} is named with two versions`);
    if (!chosen && addons.some(({ agent }) => agent === id)) continue;
    if (!chosen) {
      const message = `${name} has nothing to bundle: it runs your own \`${descriptor.native?.command}\``;
      throw new AgentError({ code: "UNSUPPORTED", message, hint: "Leave it out, and install it as its vendor says" });
    }
    const { pinnedBy, ...selection } = chosen;
    contents.agents.push({ id, package: storedName(descriptor) ?? id, version: selection.version });
    if (adapter) contents.pins.push({ id, package: adapter.package, selection, pinnedBy });
    contents.trees.push((platform) => specOf(descriptor, selection, platform));
  }
  const theirs = addons.filter(({ agent }) => named.some(({ descriptor }) => descriptor.id === agent));
  for (const spec of new Map(theirs.map(({ spec }) => [canonical(spec), spec])).values()) {
    contents.trees.push((platform) => ({ ...spec, platform }));
  }
  return contents;
}

function usage(message: string): AgentError {
  return new AgentError({
    code: "USAGE",
    message,
    hint: "Run `kandev agent bundle export <file> <agent>...`, with each agent once",
  });
}
