import type { AddonDescriptor } from "../schema/addon.js";

export const OhMyMusecode: AddonDescriptor = {
  id: "oh-my-musecode",
  description: "Skills, hooks and an MCP server that take Muse from a request to verified code",
  website: "https://github.com/siddicky/oh-my-musecode",
  agents: ["muse-acp", "muse-native"],

  // The unscoped package of this name is another project.
  packages: [{ package: "@siddicky/oh-my-musecode" }],
  steps: [
    {
      run: ["oh-my-musecode", "install"],
      package: "@siddicky/oh-my-musecode",
      // The installer chooses: the first if this `muse` has plugins, else the others.
      writes: [
        ".local/share/muse/plugins",
        ".config/muse/settings.json",
        ".config/muse/skills",
        ".config/muse/oh-my-musecode",
      ],
    },
  ],
  // Muse refuses settings without it.
  keep: { ".config/muse/settings.json": ["schema_version"] },
};
