import type { AgentDescriptor } from "../schema/descriptor.js";

export const MiniMaxACP: AgentDescriptor = {
  id: "minimax-acp",
  name: "MiniMax",
  aliases: ["minimax-code", "mcode"],
  description: "MiniMax Code",
  website: "https://www.minimax.io",

  // It exits at once without SQLite's native module, which the script downloads or compiles.
  adapter: { package: "@minimax-ai/code", bin: "mcode", args: ["acp"], scripts: ["better-sqlite3"] },

  terminal: { model: ["--model", "{}"], resume: ["--session", "{}"], resumeLast: ["--continue"] },
  // A login records the absolute path of its folder, so none is copied.
  login: { args: ["login", "--no-browser"] },

  sessions: [".minimax"],
  env: {
    pass: ["MCODE_API_BASE_URL", "MCODE_AUTH_BASE_URL"],
    relocating: {
      MINIMAX_DATA_DIR: ".minimax",
      MAVIS_DATA_DIR: null,
      MCODE_CONFIG_DIR: null,
      __MAVIS_RUNTIME_DATA_DIR: null,
      __MAVIS_RUNTIME_PROFILE: null,
    },
  },
};
