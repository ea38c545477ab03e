import type { AgentDescriptor } from "../schema/descriptor.js";

export const GrokACP: AgentDescriptor = {
  id: "grok-acp",
  name: "Grok",
  aliases: ["grok-build"],
  description: "xAI's Grok Build",
  website: "https://x.ai/cli",

  // The binary comes compressed. The install script unpacks it into the tree; without that, the bin unpacks it
  // into each home and goes on running that copy whatever the pin says.
  adapter: {
    package: "@xai-official/grok",
    program: "grok",
    args: ["--no-auto-update", "agent", "stdio"],
    scripts: ["@xai-official/grok"],
  },
  programs: { grok: { files: ["@xai-official/grok/bin/grok-native", "@xai-official/grok/bin/grok-bootstrap.js"] } },

  terminal: { program: "grok", model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: ["login", "--device-auth"] },

  credentials: {
    keys: [{ env: "XAI_API_KEY" }],
    files: [{ path: ".grok/auth.json", singleUse: true }],
  },
  settings: [
    {
      path: ".grok/config.toml",
      follow: ["models", "model", "endpoints", "auth", "grok_com_config", "telemetry"],
      enforce: ["permission", "sandbox"],
    },
  ],
  portable: [".grok/AGENTS.md", ".grok/skills"],
  sessions: [".grok/sessions"],
  env: {
    set: { GROK_DISABLE_AUTOUPDATER: "1" },
    pass: [
      "GROK_CLI_CHAT_PROXY_BASE_URL",
      "GROK_MODELS_BASE_URL",
      "GROK_OIDC_*",
      "GROK_AUTH_PROVIDER_*",
      "GROK_SANDBOX",
    ],
    relocating: { GROK_HOME: ".grok" },
  },
};
