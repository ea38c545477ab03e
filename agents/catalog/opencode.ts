import type { AgentDescriptor } from "../schema/descriptor.js";
import { providerKeys } from "./shared/provider-keys.js";
import { xdgFolders } from "./shared/xdg.js";

/** What decides the provider and the rules, in OpenCode's settings and those of its forks. */
export const openCodeSettings: { follow: string[]; enforce: string[] } = {
  follow: ["model", "small_model", "provider", "default_agent"],
  enforce: ["permission", "tools", "agent", "share", "enabled_providers", "disabled_providers"],
};

export const OpenCodeACP: AgentDescriptor = {
  id: "opencode-acp",
  name: "OpenCode",
  description: "The open-source agent for any provider",
  website: "https://opencode.ai",

  // The package's bin is a placeholder that its install script would replace.
  adapter: { package: "opencode-ai", program: "opencode", args: ["acp"], baselineSuffix: "-baseline" },
  programs: { opencode: { files: ["opencode-{linux,darwin,windows}-*/bin/opencode{,.exe}"] } },

  terminal: { program: "opencode", model: ["--model", "{}"], resume: ["--session", "{}"], resumeLast: ["--continue"] },
  login: { args: ["auth", "login"] },

  credentials: {
    keys: [...providerKeys, { env: "GOOGLE_GENERATIVE_AI_API_KEY", entry: "google" }],
    files: [
      { path: ".local/share/opencode/auth.json", perProvider: true, singleUse: [{ key: "type", equals: "oauth" }] },
    ],
    providerSetting: "model",
  },
  settings: [
    { path: ".config/opencode/opencode.json", ...openCodeSettings },
    { path: ".config/opencode/opencode.jsonc", ...openCodeSettings },
  ],
  portable: [
    ".config/opencode/AGENTS.md",
    ".config/opencode/agents",
    ".config/opencode/commands",
    ".config/opencode/skills",
  ],
  sessions: [".local/share/opencode"],
  env: {
    set: { OPENCODE_DISABLE_AUTOUPDATE: "1" },
    pass: [
      "OPENCODE_CONFIG",
      "OPENCODE_CONFIG_CONTENT",
      "OPENCODE_PERMISSION",
      "OPENCODE_DISABLE_*",
      "OPENCODE_MODELS_URL",
      "ANTHROPIC_BASE_URL",
      "OPENAI_BASE_URL",
    ],
    relocating: { ...xdgFolders, OPENCODE_CONFIG_DIR: ".config/opencode", OPENCODE_DB: null },
  },
};
