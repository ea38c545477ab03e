import type { AgentDescriptor } from "../schema/descriptor.js";

export const DroidACP: AgentDescriptor = {
  id: "droid-acp",
  name: "Droid",
  aliases: ["factory-droid"],
  description: "Factory's Droid",
  website: "https://factory.ai",

  adapter: {
    package: "droid",
    program: "droid",
    args: ["exec", "--output-format", "acp"],
    baselineSuffix: "-baseline",
  },
  programs: { droid: { files: ["@factory/cli-*/bin/droid{,.exe}"] } },

  terminal: { program: "droid", resume: ["--resume", "{}"], resumeLast: ["--resume", "--last"] },
  login: { args: [], instructions: "Sign in when asked, then type /quit" },

  credentials: {
    keys: [{ env: "FACTORY_API_KEY" }],
    files: [
      { path: ".factory/auth.v2.file", singleUse: true },
      { path: ".factory/auth.v2.keyring", singleUse: true },
      { path: ".factory/auth.v2.loginkeychain", singleUse: true },
    ],
  },
  settings: [
    {
      path: ".factory/settings.json",
      follow: ["model", "customModels", "sessionDefaultSettings"],
      enforce: ["commandDenylist", "commandBlocklist", "sandbox"],
    },
  ],
  portable: [".factory/AGENTS.md", ".factory/droids", ".factory/commands", ".factory/skills"],
  sessions: [".factory/sessions"],
  env: {
    set: { FACTORY_DROID_AUTO_UPDATE_ENABLED: "false", FACTORY_DISABLE_KEYRING: "1" },
    pass: ["FACTORY_API_BASE_URL", "FACTORY_ORG_MANAGED_SETTINGS_URL"],
    relocating: { FACTORY_HOME_OVERRIDE: "." },
  },
};
