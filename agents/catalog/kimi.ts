import type { AgentDescriptor } from "../schema/descriptor.js";

// Two generations of the program share the command: the older keeps its state in `.kimi`, the newer in `.kimi-code`.
const folders = [".kimi", ".kimi-code"];

export const KimiACP: AgentDescriptor = {
  id: "kimi-acp",
  name: "Kimi",
  description: "Moonshot AI's Kimi Code CLI",
  website: "https://www.kimi.com/code",

  native: {
    command: "kimi",
    folders: [".kimi-code/bin"],
    acp: ["acp"],
    installHint: "Install it from https://www.kimi.com/code",
  },

  terminal: { model: ["--model", "{}"], resume: ["--session", "{}"], resumeLast: ["--continue"] },
  login: { args: [], instructions: "Type /login, then /exit" },

  credentials: { files: folders.map((folder) => ({ path: `${folder}/credentials/kimi-code.json`, singleUse: true })) },
  settings: folders.map((folder) => ({
    path: `${folder}/config.toml`,
    follow: ["default_model", "providers", "models"],
    enforce: ["permission"],
  })),
  portable: [".kimi/mcp.json", ".kimi-code/mcp.json", ".kimi-code/AGENTS.md", ".kimi-code/skills", ".agents/skills"],
  sessions: folders.map((folder) => `${folder}/sessions`),
  env: {
    set: { KIMI_CLI_NO_AUTO_UPDATE: "1" },
    pass: ["KIMI_API_KEY", "KIMI_BASE_URL", "KIMI_MODEL_*", "KIMI_DISABLE_TELEMETRY"],
    relocating: { KIMI_SHARE_DIR: ".kimi", KIMI_CODE_HOME: ".kimi-code", KIMI_CODE_CACHE_DIR: null },
  },
};
