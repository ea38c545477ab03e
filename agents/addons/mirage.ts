import type { AddonDescriptor } from "../schema/addon.js";

const plugin = `import { miragePlugin } from "@struktoai/mirage-agents/opencode";
import workspace from "./workspace.ts";

export default miragePlugin(workspace);
`;

const workspace = `import { MountMode, RAMResource, Workspace } from "@struktoai/mirage-node";

export default new Workspace({ "/": new RAMResource() }, { mode: MountMode.WRITE });
`;

const dependencies = { "@opencode-ai/plugin": "{{version:@opencode-ai/plugin}}" };

export const Mirage: AddonDescriptor = {
  id: "mirage",
  description: "Puts OpenCode's file and shell tools on a Mirage workspace",
  website: "https://docs.mirage.strukto.ai",
  agents: ["opencode-acp"],
  notice: "Mirage's tools take the place of OpenCode's file and shell tools, and ask for no permission",

  // Of the peers, which serve other frameworks, the OpenCode entry needs only zod.
  packages: [
    { package: "@struktoai/mirage-agents" },
    { package: "@struktoai/mirage-node" },
    { package: "@opencode-ai/plugin" },
    { package: "zod" },
  ],
  omitPeers: true,
  steps: [
    // In a folder of its own, since OpenCode runs npm on the one above whenever its package.json changes.
    { link: ".config/opencode/mirage/node_modules" },
    { write: ".config/opencode/mirage/workspace.ts", text: workspace, name: "workspace" },
    { write: ".config/opencode/mirage/plugin.ts", text: plugin },
    { write: ".config/opencode/plugins/mirage.ts", text: 'export { default } from "../mirage/plugin.ts";\n' },
    // With any plugin, OpenCode waits for the registry unless this package is there and in the lockfile.
    { link: ".config/opencode/node_modules/@opencode-ai/plugin", package: "@opencode-ai/plugin", unlessPresent: true },
    { merge: ".config/opencode/package.json", json: { dependencies } },
    { merge: ".config/opencode/package-lock.json", json: { lockfileVersion: 3, packages: { "": { dependencies } } } },
  ],
};
