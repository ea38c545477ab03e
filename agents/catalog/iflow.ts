import type { AgentDescriptor } from "../schema/descriptor.js";

export const IFlowACP: AgentDescriptor = {
  id: "iflow-acp",
  name: "iFlow",
  description: "iFlow CLI",
  website: "https://github.com/iflow-ai/iflow-cli",
  experimental: true,

  adapter: { package: "@iflow-ai/iflow-cli", args: ["--experimental-acp"] },

  terminal: { model: ["--model", "{}"] },
  login: { args: [], instructions: "Choose a way to sign in, then type /quit" },

  credentials: {
    keys: [{ env: "IFLOW_API_KEY" }],
    files: [{ path: ".iflow/oauth_creds.json", singleUse: true }],
  },
  settings: [
    {
      path: ".iflow/settings.json",
      follow: ["selectedAuthType", "apiKey", "baseUrl", "modelName"],
      enforce: ["coreTools", "excludeTools"],
      defaults: { disableAutoUpdate: true },
    },
  ],
  portable: [".iflow/IFLOW.md"],
  sessions: [".iflow/projects"],
  env: { pass: ["IFLOW_BASE_URL", "IFLOW_MODEL_NAME"], relocating: { IFLOW_HOME: ".iflow" } },
};
