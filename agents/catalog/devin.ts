import type { AgentDescriptor } from "../schema/descriptor.js";
import { xdgFolders } from "./shared/xdg.js";

export const DevinACP: AgentDescriptor = {
  id: "devin-acp",
  name: "Devin",
  description: "Cognition's Devin CLI",
  website: "https://devin.ai",

  native: {
    command: "devin",
    check: { args: ["--version"] },
    acp: ["acp"],
    // The script can fail after it has installed the program.
    install: {
      url: "https://cli.devin.ai/install.sh",
      interpreter: "bash",
      directory: ".local/bin",
      ignoreExitCode: true,
    },
  },

  terminal: {},
  login: { args: ["auth", "login"] },

  credentials: {
    keys: [{ env: "WINDSURF_API_KEY" }],
    files: [{ path: ".local/share/devin/credentials.toml", login: [{ key: "windsurf_api_key" }] }],
  },
  settings: [
    {
      path: ".config/devin/config.json",
      follow: ["agent.model"],
      enforce: ["permissions.deny", "permissions.ask"],
      defaults: { auto_update: false },
    },
  ],
  portable: [".config/devin/mcp_config.json", ".config/devin/skills"],
  sessions: [".local/share/devin"],
  // With ACP_BACKEND set it ignores its credential file.
  env: { pass: ["WINDSURF_API_SERVER_URL"], relocating: { ...xdgFolders, ACP_BACKEND: null } },
};
