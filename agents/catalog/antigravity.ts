import type { AgentDescriptor } from "../schema/descriptor.js";

export const AntigravityACP: AgentDescriptor = {
  id: "antigravity-acp",
  name: "Antigravity",
  description: "Google's Antigravity ACP server, which is not the `agy` CLI",
  website: "https://antigravity.google",

  native: {
    command: "agy_acp_server.par",
    siblings: ["localharness_external", "localharness"],
    acp: [],
    acpOn: { linux: ["--uid="] },
    installHint:
      "Unzip both files of Google's `antigravity-acp` archive, listed in the ACP registry, into one folder on PATH",
  },

  credentials: {
    keys: [{ env: "GEMINI_API_KEY" }, { env: "GOOGLE_API_KEY" }],
    files: [
      { path: ".gemini/antigravity-acp/acp_token.json" },
      { path: ".gemini/antigravity-acp/acp_business_token.json" },
      { path: ".gemini/antigravity-acp/settings.json", companion: true },
    ],
  },
  portable: [".gemini/config/skills"],
  sessions: [".gemini/antigravity-acp"],
  env: { pass: ["ANTIGRAVITY_HARNESS_PATH"], relocating: { GEMINI_HOME: ".gemini" } },
};
