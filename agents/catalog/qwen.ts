import type { AgentDescriptor } from "../schema/descriptor.js";

export const QwenACP: AgentDescriptor = {
  id: "qwen-acp",
  name: "Qwen",
  aliases: ["qwen-code"],
  description: "Alibaba's Qwen Code",
  website: "https://github.com/QwenLM/qwen-code",

  // The bin starts `cli.js`, or a newer one from the home, and that starts itself again to raise its heap limit.
  adapter: {
    package: "@qwen-code/qwen-code",
    program: "cli",
    args: ["--acp"],
    env: { QWEN_CODE_NO_RELAUNCH: "true" },
    nodeArgs: ["--expose-gc", "--max-old-space-size=16384"],
  },
  programs: {
    // Its bundled skills call it back through the variable.
    cli: { files: ["@qwen-code/qwen-code/cli.js"], env: "QWEN_CODE_CLI" },
    qwen: { package: "@qwen-code/qwen-code", bin: "qwen" },
  },

  terminal: { program: "qwen", model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: [], instructions: "Type /auth, choose a provider, then type /quit" },
  protocol: { askingMode: "default" },

  credentials: {
    keys: [{ env: "OPENAI_API_KEY" }],
    files: [{ path: ".qwen/oauth_creds.json", login: [{ key: "refresh_token" }], singleUse: true }],
  },
  settings: [
    {
      path: ".qwen/settings.json",
      // `/auth` keeps a provider's key in `env`.
      follow: ["security.auth", "model.name", "model.baseUrl", "modelProviders", "env", "privacy"],
      enforce: [
        "permissions.deny",
        "permissions.ask",
        "tools.approvalMode",
        "tools.core",
        "tools.exclude",
        "tools.disabled",
        "tools.sandbox",
        "tools.executionSandbox",
        "mcp.allowed",
        "mcp.excluded",
        "security.folderTrust",
      ],
      defaults: { "general.enableAutoUpdate": false },
    },
  ],
  rules: [".qwen/trustedFolders.json", ".qwen/.env"],
  portable: [".qwen/QWEN.md", ".qwen/agents", ".qwen/commands", ".qwen/skills"],
  sessions: [".qwen/projects"],
  env: {
    pass: [
      "OPENAI_BASE_URL",
      "OPENAI_MODEL",
      "QWEN_MODEL",
      "QWEN_DEFAULT_AUTH_TYPE",
      "QWEN_SANDBOX",
      "QWEN_USAGE_STATISTICS_ENABLED",
      "DASHSCOPE_API_KEY",
      "BAILIAN_CODING_PLAN_API_KEY",
      // An administrator's rules, which it only reads.
      "QWEN_CODE_SYSTEM_SETTINGS_PATH",
      "QWEN_CODE_SYSTEM_DEFAULTS_PATH",
    ],
    relocating: {
      QWEN_HOME: ".qwen",
      QWEN_RUNTIME_DIR: null,
      QWEN_CODE_MEMORY_BASE_DIR: null,
      QWEN_CODE_TRUSTED_FOLDERS_PATH: null,
    },
  },
};
