import { builtInAddons } from "../../agents/addons.js";
import { isFor, loadAddons } from "../../agents/addons-lookup.js";
import { findAgent } from "../../agents/lookup.js";
import { type Context, warn } from "../../base/context.js";
import { addonSpec, versionsIn } from "../../runtime/addon-spec.js";
import { readAdded } from "../../runtime/home/extras/record.js";
import { listHomes } from "../../runtime/homes.js";
import type { AddonInfo, AddonInHome, AddonListOptions } from "./results.js";

export async function listAddons(options: AddonListOptions, context: Context): Promise<AddonInfo[]> {
  const agent = options.agent === undefined ? undefined : (await findAgent(options.agent, context)).descriptor;
  const { addons, problems } = loadAddons(context);
  for (const { error } of problems) warn(context, error.message);

  const homes = new Map<string, AddonInHome[]>();
  for (const home of listHomes(context)) {
    if (home.agent !== (agent?.id ?? home.agent) || home.name !== (options.home ?? home.name)) continue;
    for (const { id, spec } of readAdded(home.path).filter(({ unsettled }) => !unsettled))
      homes.set(id, [...(homes.get(id) ?? []), { agent: home.agent, home: home.name, packages: versionsIn(spec) }]);
  }
  const known = addons
    .filter((addon) => !agent || isFor(addon, agent) || homes.has(addon.id))
    .map(
      (addon): AddonInfo => ({
        id: addon.id,
        description: addon.description ?? null,
        source: builtInAddons.includes(addon) ? "built-in" : "user",
        agents: addon.agents,
        packages: versionsIn(addonSpec(addon)),
        homes: homes.get(addon.id) ?? [],
      }),
    );
  const missing = [...homes]
    .filter(([id]) => !addons.some((addon) => addon.id === id))
    .map(
      ([id, used]): AddonInfo => ({ id, description: null, source: "missing", agents: [], packages: {}, homes: used }),
    );
  return [...known, ...missing];
}
