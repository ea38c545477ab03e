import type { AddonReference } from "../agents/addons-lookup.js";
import type { AgentReference } from "../agents/lookup.js";
import type { AddonDescriptor } from "../agents/schema/addon.js";
import type {
  AddAddonOptions,
  AddonInfo,
  AddonInHome,
  AddonListOptions,
  AddonResult,
  RemoveAddonOptions,
} from "../installers/addons/results.js";
import type { Call } from "./call.js";

export type {
  AddAddonOptions,
  AddonDescriptor,
  AddonInfo,
  AddonInHome,
  AddonListOptions,
  AddonReference,
  AddonResult,
  RemoveAddonOptions,
};

export interface AddonsApi {
  /** Every add-on, and the homes that have it. */
  listAddons(options?: AddonListOptions): Promise<AddonInfo[]>;
  /** Puts an add-on in a named home, or brings it up to date there. A failure leaves the home as it was. */
  addAddon(agent: AgentReference, addon: AddonReference, options?: AddAddonOptions): Promise<AddonResult>;
  /** Takes out what the add-on put in and is still unchanged. Refuses a home that is in use. */
  removeAddon(agent: AgentReference, addon: AddonReference, options?: RemoveAddonOptions): Promise<AddonResult>;
}

export function addonsApi(call: Call): AddonsApi {
  return {
    listAddons: (options = {}) =>
      call(options, async (context) => (await import("../installers/addons/list.js")).listAddons(options, context)),
    addAddon: (agent, addon, options = {}) =>
      call(options, async (context) =>
        (await import("../installers/addons/add.js")).addAddon(agent, addon, options, context),
      ),
    removeAddon: (agent, addon, options = {}) =>
      call(options, async (context) =>
        (await import("../installers/addons/remove.js")).removeAddon(agent, addon, options, context),
      ),
  };
}
