import type { AgentDescriptor } from "../schema/descriptor.js";
import { providerKeys } from "./shared/provider-keys.js";
import { xdgFolders } from "./shared/xdg.js";

export const GooseACP: AgentDescriptor = {
  id: "goose-acp",
  name: "Goose",
  description: "The open-source agent of the Agentic AI Foundation",
  website: "https://github.com/aaif-goose/goose",

  native: {
    command: "goose",
    // A database migration tool has the same name.
    check: { args: ["acp", "--help"], includes: "run goose as an acp agent" },
    acp: ["acp"],
    install: {
      url: "https://github.com/aaif-goose/goose/releases/download/stable/download_cli.sh",
      interpreter: "bash",
      directoryVariable: "GOOSE_BIN_DIR",
      env: { CONFIGURE: "false" },
    },
  },

  terminal: {},
  login: { args: ["configure"] },

  credentials: { keys: providerKeys, files: [{ path: ".config/goose/secrets.yaml" }] },
  rules: [".config/goose/config.yaml", ".config/goose/extensions.yaml", ".config/goose/permission.yaml"],
  portable: [".config/goose/.goosehints", ".config/goose/recipes", ".agents/skills"],
  sessions: [".local/share/goose"],
  env: {
    set: { GOOSE_DISABLE_KEYRING: "1" },
    pass: ["GOOSE_PROVIDER", "GOOSE_MODEL", "GOOSE_MODE", "OPENAI_HOST", "ANTHROPIC_HOST", "OLLAMA_HOST"],
    relocating: { ...xdgFolders, GOOSE_PATH_ROOT: null },
  },
};
