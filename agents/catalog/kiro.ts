import type { AgentDescriptor } from "../schema/descriptor.js";

export const KiroACP: AgentDescriptor = {
  id: "kiro-acp",
  name: "Kiro",
  description: "AWS's Kiro CLI",
  website: "https://kiro.dev/docs/cli/",

  native: {
    command: "kiro-cli-chat",
    acp: ["acp"],
    install: { url: "https://cli.kiro.dev/install", interpreter: "bash", directory: ".local/bin" },
  },

  terminal: { args: ["chat"], model: ["--model", "{}"], resumeLast: ["--resume"] },
  login: { args: ["login", "--use-device-flow"] },

  credentials: { keys: [{ env: "KIRO_API_KEY" }] },
  // Each agent's file holds its own deny rules.
  rules: [".kiro/agents", ".kiro/settings/cli.json"],
  portable: [".kiro/settings/mcp.json", ".kiro/steering", ".kiro/skills"],
  sessions: [".kiro/sessions"],
  env: { relocating: { KIRO_HOME: ".kiro", XDG_DATA_HOME: ".local/share" } },
};
