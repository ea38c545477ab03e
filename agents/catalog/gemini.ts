import type { AgentDescriptor } from "../schema/descriptor.js";

export const Gemini: AgentDescriptor = {
  id: "gemini",
  name: "Gemini",
  aliases: ["gemini-cli"],
  description: "Google's Gemini CLI",
  website: "https://github.com/google-gemini/gemini-cli",

  adapter: {
    package: "@google/gemini-cli",
    args: ["--acp"],
    // It would load itself twice, only to raise its heap limit.
    env: { GEMINI_CLI_NO_RELAUNCH: "true" },
    nodeArgs: ["--max-old-space-size=16384"],
  },

  terminal: { model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--resume", "latest"] },
  login: { args: [], instructions: "Choose a way to sign in, then type /quit" },
  protocol: { askingMode: "default" },

  credentials: {
    keys: [
      {
        env: "GEMINI_API_KEY",
        with: { settings: { ".gemini/settings.json": { "security.auth.selectedType": "gemini-api-key" } } },
      },
    ],
    files: [
      { path: ".gemini/oauth_creds.json", login: [{ key: "refresh_token" }] },
      { path: ".gemini/google_accounts.json", companion: true },
    ],
    // These sign in with gcloud's credentials, which stay behind.
    keychain: ["vertex-ai", "compute-default-credentials"].map((equals) => ({
      path: ".gemini/settings.json",
      key: "security.auth.selectedType",
      equals,
    })),
  },
  settings: [
    {
      path: ".gemini/settings.json",
      // A copied login is ignored unless `selectedType` names it.
      follow: ["security.auth.selectedType", "model.name", "billing", "privacy"],
      enforce: [
        "tools.core",
        "tools.exclude",
        "tools.confirmationRequired",
        "tools.sandbox",
        "mcp.allowed",
        "mcp.excluded",
        "policyPaths",
        "adminPolicyPaths",
        "security.auth.enforcedType",
        "security.disableYoloMode",
        "security.disableAlwaysAllow",
        "security.toolSandboxing",
        "security.folderTrust",
        "security.environmentVariableRedaction",
      ],
      defaults: { "general.enableAutoUpdate": false, "general.enableAutoUpdateNotification": false },
    },
  ],
  // A workspace's own rules apply only once it is trusted.
  rules: [".gemini/trustedFolders.json", ".gemini/policies", ".gemini/.env"],
  portable: [".gemini/GEMINI.md", ".gemini/commands", ".gemini/skills", ".agents/skills"],
  sessions: [".gemini/tmp"],
  env: {
    // The keychain is one for all homes.
    set: { GEMINI_FORCE_FILE_STORAGE: "true" },
    pass: [
      "GEMINI_MODEL",
      "GEMINI_SANDBOX",
      "GEMINI_CLI_CUSTOM_HEADERS",
      "GEMINI_API_KEY_AUTH_MECHANISM",
      "GOOGLE_GEMINI_BASE_URL",
      "GOOGLE_VERTEX_BASE_URL",
      "GOOGLE_API_KEY",
      "GOOGLE_GENAI_*",
      "GOOGLE_CLOUD_PROJECT",
      "GOOGLE_CLOUD_PROJECT_ID",
      "GOOGLE_CLOUD_QUOTA_PROJECT",
      "GOOGLE_CLOUD_LOCATION",
      "CODE_ASSIST_ENDPOINT",
      // An administrator's rules, which it only reads.
      "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
      "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
    ],
    relocating: { GEMINI_CLI_HOME: ".", GEMINI_CLI_TRUSTED_FOLDERS_PATH: null },
  },
};
