import type { AgentDescriptor } from "../schema/descriptor.js";

export const TraeACP: AgentDescriptor = {
  id: "trae-acp",
  name: "Trae",
  description: "ByteDance's Trae CLI",
  website: "https://trae.ai",

  native: { command: "traecli", acp: ["acp", "serve"], installHint: "Install it from https://trae.ai" },

  terminal: { model: ["--model", "{}"] },
  login: { args: ["login"] },

  credentials: { keys: [{ env: "TRAECLI_PERSONAL_ACCESS_TOKEN" }] },
  sessions: [".cache/trae-cli"],
  env: { pass: ["TRAECLI_HOST"], relocating: { XDG_CACHE_HOME: ".cache" } },
};
