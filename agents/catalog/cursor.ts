import type { AgentDescriptor } from "../schema/descriptor.js";

export const CursorACP: AgentDescriptor = {
  id: "cursor-acp",
  name: "Cursor",
  description: "Cursor's CLI agent",
  website: "https://cursor.com/cli",

  native: {
    command: "cursor-agent",
    acp: ["acp"],
    install: { url: "https://cursor.com/install", interpreter: "bash", directory: ".local/bin" },
  },

  terminal: { model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: ["login"] },

  credentials: {
    keys: [{ env: "CURSOR_API_KEY" }],
    files: [{ path: ".config/cursor/auth.json", login: [{ key: "accessToken" }], singleUse: true }],
    keychain: [{ path: ".cursor/cli-config.json", key: "authInfo", os: "darwin" }],
  },
  settings: [{ path: ".cursor/cli-config.json", follow: ["version", "model"], enforce: ["permissions", "sandbox"] }],
  portable: [".cursor/mcp.json", ".cursor/skills"],
  sessions: [".cursor"],
  env: { relocating: { CURSOR_CONFIG_DIR: ".cursor", XDG_CONFIG_HOME: ".config" } },
};
