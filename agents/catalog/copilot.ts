import type { AgentDescriptor } from "../schema/descriptor.js";

export const CopilotACP: AgentDescriptor = {
  id: "copilot-acp",
  name: "Copilot",
  aliases: ["github-copilot-cli"],
  description: "GitHub Copilot CLI",
  website: "https://github.com/github/copilot-cli",

  // The package's bin is a shim that forwards no signals.
  adapter: { package: "@github/copilot", program: "copilot", args: ["--acp"] },
  programs: { copilot: { files: ["@github/copilot-*/copilot{,.exe}"] } },

  terminal: { program: "copilot", model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: ["login"] },

  credentials: {
    // GH_TOKEN and GITHUB_TOKEN work too, but open the user's repositories, so they take `--env`.
    keys: [{ env: "COPILOT_GITHUB_TOKEN" }],
    token: "COPILOT_GITHUB_TOKEN",
    files: [{ path: ".copilot/config.json", login: [{ key: "authTokens" }, { key: "copilotTokens" }] }],
    keychain: [{ path: ".copilot/config.json", key: "loggedInUsers" }],
  },
  settings: [
    {
      path: ".copilot/settings.json",
      follow: ["model", "proxyUrl"],
      enforce: ["deniedUrls", "permissions", "sandbox"],
      defaults: { storeTokenPlaintext: true },
    },
  ],
  portable: [".copilot/copilot-instructions.md", ".copilot/mcp-config.json", ".copilot/agents", ".copilot/skills"],
  sessions: [".copilot/session-state"],
  env: {
    // Without the first it runs any newer version that it finds in its cache.
    set: { COPILOT_AUTO_UPDATE: "false", COPILOT_DISABLE_KEYTAR: "1" },
    pass: ["COPILOT_PROVIDER_*", "COPILOT_MODEL", "COPILOT_OFFLINE", "COPILOT_GH_HOST", "GH_HOST"],
    relocating: { COPILOT_HOME: ".copilot", COPILOT_CACHE_HOME: null, COPILOT_CLI_DIST_DIR: null },
    // It unpacks 235 MB of itself there.
    caches: ["COPILOT_PKG_CACHE_HOME"],
    tempCaches: ["node-compile-cache"],
  },
};
