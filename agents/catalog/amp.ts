import type { AgentDescriptor } from "../schema/descriptor.js";
import { xdgFolders } from "./shared/xdg.js";

export const AmpACP: AgentDescriptor = {
  id: "amp-acp",
  name: "Amp",
  description: "Amp, through a community adapter",
  website: "https://github.com/tao12345666333/amp-acp",

  adapter: { package: "amp-acp" },
  native: {
    command: "amp",
    folders: [".amp/bin"],
    env: "AMP_CLI_PATH",
    install: { url: "https://ampcode.com/install.sh", interpreter: "bash", directory: ".amp/bin" },
  },

  terminal: { resume: ["threads", "continue", "{}"] },
  login: { args: ["login"] },

  credentials: { keys: [{ env: "AMP_API_KEY" }], files: [{ path: ".local/share/amp/secrets.json" }] },
  // Its keys have dots in their names, so the file comes whole.
  rules: [".config/amp/settings.json"],
  portable: [".config/amp/AGENTS.md", ".config/agents/skills"],
  sessions: [".local/share/amp"],
  env: {
    set: { AMP_SKIP_UPDATE_CHECK: "1" },
    pass: ["AMP_URL"],
    relocating: { ...xdgFolders, AMP_SETTINGS_FILE: null },
  },
};
