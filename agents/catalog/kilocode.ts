import type { AgentDescriptor } from "../schema/descriptor.js";
import { openCodeSettings } from "./opencode.js";
import { providerKeys } from "./shared/provider-keys.js";
import { xdgFolders } from "./shared/xdg.js";

export const KilocodeACP: AgentDescriptor = {
  id: "kilocode-acp",
  name: "Kilocode",
  aliases: ["kilo"],
  description: "Kilo Code's CLI, a fork of OpenCode",
  website: "https://kilo.ai",

  adapter: { package: "@kilocode/cli", bin: "kilo", program: "kilo", args: ["acp"], baselineSuffix: "-baseline" },
  programs: { kilo: { files: ["@kilocode/cli-*/bin/kilo{,.exe}"] } },

  terminal: { program: "kilo", model: ["--model", "{}"], resume: ["--session", "{}"], resumeLast: ["--continue"] },
  login: { args: ["auth", "login"] },

  credentials: {
    keys: [{ env: "KILO_API_KEY", entry: "kilo" }, ...providerKeys],
    files: [{ path: ".local/share/kilo/auth.json", perProvider: true, singleUse: [{ key: "type", equals: "oauth" }] }],
    providerSetting: "model",
  },
  settings: [
    { path: ".config/kilo/kilo.json", ...openCodeSettings },
    { path: ".config/kilo/kilo.jsonc", ...openCodeSettings },
  ],
  portable: [".config/kilo/AGENTS.md", ".config/kilo/agents", ".config/kilo/commands", ".config/kilo/skills"],
  sessions: [".local/share/kilo"],
  env: {
    set: { KILO_DISABLE_AUTOUPDATE: "1" },
    pass: ["KILO_API_URL", "KILO_ORG_ID", "KILO_CONFIG", "KILO_CONFIG_CONTENT", "KILO_PERMISSION", "KILO_DISABLE_*"],
    relocating: { ...xdgFolders, KILO_CONFIG_DIR: ".config/kilo", KILO_DB: null },
  },
};
