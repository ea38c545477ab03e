import type { AgentDescriptor } from "../schema/descriptor.js";

export const HermesACP: AgentDescriptor = {
  id: "hermes-acp",
  name: "Hermes",
  description: "Nous Research's Hermes Agent",
  website: "https://hermes-agent.nousresearch.com",

  native: {
    command: "hermes",
    // A Python program, which can take 12 seconds to start on a busy machine.
    check: { args: ["acp", "--check"], timeoutSeconds: 15 },
    acp: ["acp"],
    install: { url: "https://hermes-agent.nousresearch.com/install.sh", interpreter: "bash", directory: ".local/bin" },
  },

  terminal: { args: ["chat"], model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: ["model"] },

  credentials: {
    files: [{ path: ".hermes/.env" }, { path: ".hermes/auth.json", singleUse: true }],
  },
  rules: [".hermes/config.yaml"],
  portable: [".hermes/SOUL.md", ".hermes/skills"],
  sessions: [".hermes"],
  // Otherwise the MCP servers of its settings start first, and delay `initialize`.
  env: { set: { HERMES_ACP_SKIP_CONFIGURED_MCP: "1" }, relocating: { HERMES_HOME: ".hermes" } },
};
