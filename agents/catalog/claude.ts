import type { AgentDescriptor } from "../schema/descriptor.js";

/** Claude reads these from its environment and from `env` in its settings. */
const providerVariables = [
  "ANTHROPIC_BASE_URL",
  "ANTHROPIC_CUSTOM_HEADERS",
  "ANTHROPIC_MODEL",
  "ANTHROPIC_DEFAULT_FABLE_MODEL",
  "ANTHROPIC_DEFAULT_OPUS_MODEL",
  "ANTHROPIC_DEFAULT_SONNET_MODEL",
  "ANTHROPIC_DEFAULT_HAIKU_MODEL",
  "ANTHROPIC_CUSTOM_MODEL_OPTION",
  "CLAUDE_CODE_SUBAGENT_MODEL",
  "CLAUDE_CODE_USE_GATEWAY",
  "CLAUDE_CODE_USE_BEDROCK",
  "ANTHROPIC_BEDROCK_BASE_URL",
  "AWS_BEARER_TOKEN_BEDROCK",
  "AWS_PROFILE",
  "AWS_REGION",
  "CLAUDE_CODE_USE_ANTHROPIC_AWS",
  "ANTHROPIC_AWS_BASE_URL",
  "ANTHROPIC_AWS_WORKSPACE_ID",
  "CLAUDE_CODE_USE_VERTEX",
  "ANTHROPIC_VERTEX_BASE_URL",
  "ANTHROPIC_VERTEX_PROJECT_ID",
  "CLOUD_ML_REGION",
  "CLAUDE_CODE_USE_FOUNDRY",
  "ANTHROPIC_FOUNDRY_API_KEY",
  "ANTHROPIC_FOUNDRY_BASE_URL",
  "ANTHROPIC_FOUNDRY_RESOURCE",
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
  "DISABLE_TELEMETRY",
];

export const ClaudeACP: AgentDescriptor = {
  id: "claude-acp",
  name: "Claude",
  aliases: ["claude-code"],
  description: "Anthropic's Claude Code, through the Claude Agent SDK",
  website: "https://github.com/agentclientprotocol/claude-agent-acp",

  adapter: { package: "@agentclientprotocol/claude-agent-acp" },
  programs: { claude: { files: ["@anthropic-ai/claude-agent-sdk-*/claude{,.exe}"] } },

  terminal: { program: "claude", model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: ["auth", "login"] },
  protocol: { askingMode: "default" },

  credentials: {
    keys: [
      { env: "ANTHROPIC_AUTH_TOKEN" },
      { env: "ANTHROPIC_API_KEY" },
      // Otherwise its terminal UI asks for a login all the same.
      { env: "CLAUDE_CODE_OAUTH_TOKEN", with: { settings: { ".claude.json": { hasCompletedOnboarding: true } } } },
    ],
    token: "CLAUDE_CODE_OAUTH_TOKEN",
    // The file also holds the tokens of MCP servers.
    files: [{ path: ".claude/.credentials.json", login: [{ key: "claudeAiOauth" }], singleUse: true }],
    keychain: [{ path: ".claude.json", key: "oauthAccount", os: "darwin" }],
  },
  settings: [
    {
      path: ".claude/settings.json",
      follow: [
        "model",
        "apiKeyHelper",
        "env.ANTHROPIC_API_KEY",
        "env.ANTHROPIC_AUTH_TOKEN",
        ...providerVariables.map((name) => `env.${name}`),
      ],
      enforce: [
        "permissions.deny",
        "permissions.ask",
        "permissions.defaultMode",
        "permissions.disableBypassPermissionsMode",
        "sandbox",
        "forceLoginMethod",
        "forceLoginOrgUUID",
        "disabledMcpjsonServers",
      ],
    },
  ],
  portable: [".claude/settings.json", ".claude/CLAUDE.md", ".claude/skills", ".claude/agents", ".claude/commands"],
  sessions: [".claude/projects"],
  env: {
    set: { DISABLE_AUTOUPDATER: "1" },
    // Without it root may not choose the mode that skips permissions.
    confined: { IS_SANDBOX: "1" },
    pass: providerVariables,
    relocating: {
      CLAUDE_CONFIG_DIR: ".claude",
      CLAUDE_SECURESTORAGE_CONFIG_DIR: null,
      CLAUDE_CODE_EXECUTABLE: null,
      CLAUDE_CODE_TMPDIR: null,
      ANTHROPIC_CONFIG_DIR: null,
    },
  },
};
