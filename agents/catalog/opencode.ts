import type { AgentDescriptor } from "../schema/descriptor.js";

const configuration = {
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
    keys: [
      { env: "OPENCODE_API_KEY", entry: "opencode" },
      { env: "ANTHROPIC_API_KEY", entry: "anthropic" },
      { env: "OPENAI_API_KEY", entry: "openai" },
      { env: "GEMINI_API_KEY", entry: "google" },
      { env: "GOOGLE_GENERATIVE_AI_API_KEY", entry: "google" },
      { env: "OPENROUTER_API_KEY", entry: "openrouter" },
      { env: "DEEPSEEK_API_KEY", entry: "deepseek" },
      { env: "GROQ_API_KEY", entry: "groq" },
      { env: "MISTRAL_API_KEY", entry: "mistral" },
      { env: "XAI_API_KEY", entry: "xai" },
    ],
    files: [
      { path: ".local/share/opencode/auth.json", perProvider: true, singleUse: [{ key: "type", equals: "oauth" }] },
    ],
  },
  settings: [
    { path: ".config/opencode/opencode.json", ...configuration },
    { path: ".config/opencode/opencode.jsonc", ...configuration },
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
    relocating: {
      XDG_CONFIG_HOME: ".config",
      XDG_DATA_HOME: ".local/share",
      XDG_STATE_HOME: ".local/state",
      XDG_CACHE_HOME: ".cache",
      OPENCODE_CONFIG_DIR: ".config/opencode",
      OPENCODE_DB: null,
    },
  },
};
