import type { AgentDescriptor } from "../schema/descriptor.js";

export const QoderACP: AgentDescriptor = {
  id: "qoder-acp",
  name: "Qoder",
  description: "Qoder CLI",
  website: "https://qoder.com",

  adapter: { package: "@qoder-ai/qodercli", bin: "qodercli", args: ["--acp"] },

  terminal: { model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: ["login"] },
  protocol: { askingMode: "default" },

  credentials: {
    keys: [{ env: "QODER_PERSONAL_ACCESS_TOKEN" }],
    token: "QODER_PERSONAL_ACCESS_TOKEN",
    files: [{ path: ".qoder/.auth/user", singleUse: true }],
  },
  settings: [
    {
      path: ".qoder/settings.json",
      follow: ["model"],
      enforce: ["permissions.deny", "permissions.ask", "tools.core", "tools.exclude", "mcp.allowed", "mcp.excluded"],
      defaults: { "general.enableAutoUpdate": false },
    },
  ],
  portable: [".qoder/AGENTS.md", ".qoder/agents", ".qoder/commands", ".qoder/skills"],
  sessions: [".qoder/projects"],
  env: { relocating: { QODER_CONFIG_DIR: ".qoder", QODER_HOME: null } },
};
