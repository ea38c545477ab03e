import type { AgentDescriptor } from "../schema/descriptor.js";

export const OmpACP: AgentDescriptor = {
  id: "omp-acp",
  name: "omp",
  aliases: ["oh-my-pi"],
  description: "Oh My Pi, a fork of Pi",
  website: "https://github.com/can1357/oh-my-pi",

  adapter: {
    package: "@oh-my-pi/pi-coding-agent",
    interpreter: "bun",
    args: ["acp"],
    companions: [{ package: "bun" }],
  },
  programs: { bun: { files: ["@oven/bun-*/bin/bun{,.exe}"] } },

  terminal: { model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: [], instructions: "Type /login, choose a provider, then type /exit" },

  // Its logins are in a database, where we cannot see them. A key might pay in their place, so it takes `--env`.
  rules: [".omp/agent/config.yml", ".omp/agent/models.yml"],
  portable: [".omp/agent/AGENTS.md", ".omp/agent/skills"],
  sessions: [".omp/agent/sessions"],
  env: { relocating: { PI_CODING_AGENT_DIR: ".omp/agent", PI_CONFIG_DIR: null, OMP_PROFILE: null } },
};
