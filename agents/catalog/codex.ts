import type { AgentDescriptor } from "../schema/descriptor.js";

// Codex ignores a key until it is told to sign in with it, and then saves it unless its store is memory.
const signInWithKey = {
  env: { DEFAULT_AUTH_REQUEST: '{"methodId":"api-key"}' },
  programArgs: { codex: ["-c", "cli_auth_credentials_store=ephemeral"] },
};

export const CodexACP: AgentDescriptor = {
  id: "codex-acp",
  name: "Codex",
  description: "OpenAI's Codex",
  website: "https://github.com/agentclientprotocol/codex-acp",

  // The package declares no `engines`, and exits at once on Node 20.
  adapter: { package: "@agentclientprotocol/codex-acp", node: ">=22" },
  programs: { codex: { files: ["@openai/codex-*/vendor/*/bin/codex{,.exe}"], env: "CODEX_PATH" } },

  terminal: { program: "codex", model: ["--model", "{}"], resume: ["resume", "{}"], resumeLast: ["resume", "--last"] },
  login: { args: ["login", "--device-auth"] },
  protocol: { askingMode: "read-only" },

  credentials: {
    keys: [
      { env: "CODEX_API_KEY", with: signInWithKey },
      { env: "OPENAI_API_KEY", with: signInWithKey },
    ],
    files: [
      {
        path: ".codex/auth.json",
        login: [{ key: "tokens" }, { key: "OPENAI_API_KEY" }],
        singleUse: [{ key: "tokens.refresh_token" }],
      },
    ],
    keychain: ["keyring", "auto"].map((equals) => ({
      path: ".codex/config.toml",
      key: "cli_auth_credentials_store",
      equals,
    })),
  },
  settings: [
    {
      path: ".codex/config.toml",
      follow: [
        "model",
        "model_provider",
        "model_providers",
        "model_reasoning_effort",
        "service_tier",
        "oss_provider",
        "openai_base_url",
        "chatgpt_base_url",
        "profile",
        "profiles",
        "analytics",
        // A workspace's own settings and rules apply only once it is trusted.
        "projects",
      ],
      enforce: [
        "approval_policy",
        "sandbox_mode",
        "sandbox_workspace_write",
        "default_permissions",
        "permissions",
        "shell_environment_policy",
        "web_search",
        "forced_login_method",
        "forced_chatgpt_workspace_id",
      ],
      // Its terminal UI would start a server from a copy of itself in the home, which updates itself.
      defaults: { check_for_update_on_startup: false, "features.daemon_auto_start": false },
    },
  ],
  rules: [".codex/rules"],
  portable: [".codex/AGENTS.md", ".codex/prompts", ".codex/skills", ".agents/skills"],
  sessions: [".codex/sessions"],
  innerSandbox: true,
  env: {
    pass: ["OPENAI_ORGANIZATION", "OPENAI_PROJECT", "CODEX_OSS_BASE_URL", "CODEX_CA_CERTIFICATE", "MODEL_PROVIDER"],
    relocating: { CODEX_HOME: ".codex", CODEX_SQLITE_HOME: null },
  },
};
