import type { AgentDescriptor } from "../schema/descriptor.js";

export const MuseACP: AgentDescriptor = {
  id: "muse-acp",
  name: "Muse",
  description: "Meta's Muse Code, through a community adapter",
  website: "https://dev.meta.ai",

  adapter: { package: "@bex-co/muse-code-acp" },
  native: {
    command: "muse",
    // The MusE sequencer has the same name.
    check: { args: ["--version"], startsWith: "Muse Code" },
    minimum: "1.1.1",
    env: "MUSE_CODE_EXECUTABLE",
    launcher: { versionFile: ".muse-version", binaryPrefix: "muse-bin-" },
    install: {
      url: "https://dev.meta.ai/install.sh",
      interpreter: "bash",
      directoryVariable: "MUSE_INSTALL_DIR",
      env: { MUSE_NO_MODIFY_PATH: "1", MUSE_LOGIN: "0" },
    },
  },

  terminal: { model: ["--model", "{}"], resume: ["resume", "{}"], resumeLast: ["resume", "--last"] },
  login: { args: ["login"] },
  protocol: {
    askingMode: "default",
    advisories: [
      {
        meta: "muse/hostCompatibility",
        when: { key: "matches", equals: false },
        message: "The adapter was not verified with this version of `muse`",
      },
    ],
  },

  credentials: {
    keys: [{ env: "META_API_KEY" }],
    // Logging out keeps the file, and other providers' secrets can share it.
    files: [{ path: ".config/muse/auth.json", login: [{ key: "providers.meta" }] }],
    keychain: [{ path: ".config/muse/auth.json", key: "storage", equals: "keychain" }],
    keyBeatsLogin: true,
  },
  portable: [".config/muse/settings.json", ".config/muse/skills", ".agents/skills"],
  sessions: [".local/share/muse/sessions", ".local/share/muse-code-acp"],
  innerSandbox: true,
  env: {
    // Without the first even `muse --version` may replace the binary; the second keeps a login out of the keychain.
    set: { MUSE_NO_AUTO_UPDATE: "1", TBH_CREDENTIAL_BACKEND: "file" },
    pass: ["MUSE_CODE_ACP_GATEWAY_URL", "MUSE_CODE_ACP_GATEWAY_KEY"],
    relocating: { XDG_CONFIG_HOME: ".config", XDG_DATA_HOME: ".local/share", MUSE_AUTH_PATH: null },
  },
};
