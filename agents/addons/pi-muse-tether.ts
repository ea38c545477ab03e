import type { AddonDescriptor } from "../schema/addon.js";

const version = "{{version:pi-muse-tether}}";

export const PiMuseTether: AddonDescriptor = {
  id: "pi-muse-tether",
  description: "Offers the models of a Muse Code subscription in Pi",
  website: "https://github.com/kyraneth/pi-muse-tether",
  agents: ["pi-acp"],

  packages: [{ package: "pi-muse-tether" }],
  // Pi gives extensions its own modules.
  omitPeers: true,

  node: ">=24",
  // It would look for `muse` in the home.
  borrows: [{ agent: "muse-acp", minimum: "1.4.14", env: "PI_MUSE_TETHER_BINARY", credentials: true }],
  // Without this it offers only an offline test model.
  env: { PI_MUSE_TETHER_LIVE: "1" },

  // What `pi install npm:pi-muse-tether@<version>` leaves.
  steps: [
    { link: ".pi/agent/npm/node_modules/pi-muse-tether", package: "pi-muse-tether" },
    {
      merge: ".pi/agent/npm/package.json",
      json: { name: "pi-extensions", private: true, dependencies: { "pi-muse-tether": version } },
    },
    { merge: ".pi/agent/settings.json", json: { packages: [`npm:pi-muse-tether@${version}`] } },
  ],
};
