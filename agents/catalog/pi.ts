import type { AgentDescriptor } from "../schema/descriptor.js";
import { providerKeys } from "./shared/provider-keys.js";

export const PiACP: AgentDescriptor = {
  id: "pi-acp",
  name: "Pi",
  description: "The Pi coding agent, through a community adapter",
  website: "https://pi.dev",

  // The adapter accepts Node 20, but Pi itself does not.
  adapter: { package: "pi-acp", companions: [{ package: "@earendil-works/pi-coding-agent" }], node: ">=22.19.0" },
  programs: { pi: { package: "@earendil-works/pi-coding-agent", bin: "pi", env: "PI_ACP_PI_COMMAND" } },

  terminal: { program: "pi", model: ["--model", "{}"], resume: ["--session", "{}"], resumeLast: ["--continue"] },
  login: { args: [], instructions: "Type /login, choose a provider, then type /quit" },

  credentials: {
    keys: providerKeys,
    files: [{ path: ".pi/agent/auth.json", perProvider: true, singleUse: [{ key: "type", equals: "oauth" }] }],
  },
  settings: [
    {
      path: ".pi/agent/settings.json",
      follow: ["defaultProvider", "defaultModel", "defaultThinkingLevel", "enabledModels", "httpProxy"],
      enforce: ["defaultTools", "defaultProjectTrust", "shellCommandPrefix"],
    },
    { path: ".pi/agent/models.json", follow: ["providers"] },
  ],
  rules: [".pi/agent/trust.json"],
  portable: [".pi/agent/AGENTS.md", ".pi/agent/skills", ".pi/agent/prompts", ".pi/agent/extensions", ".agents/skills"],
  sessions: [".pi/agent/sessions", ".pi/pi-acp"],
  env: {
    set: { PI_SKIP_VERSION_CHECK: "1" },
    pass: ["PI_OFFLINE", "PI_CACHE_RETENTION"],
    relocating: { PI_CODING_AGENT_DIR: ".pi/agent", PI_CODING_AGENT_SESSION_DIR: null, PI_PACKAGE_DIR: null },
  },
};
