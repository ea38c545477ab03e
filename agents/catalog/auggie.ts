import type { AgentDescriptor } from "../schema/descriptor.js";

export const Auggie: AgentDescriptor = {
  id: "auggie",
  name: "Auggie",
  description: "Augment Code's agent",
  website: "https://www.augmentcode.com",

  adapter: { package: "@augmentcode/auggie", args: ["--acp"] },

  terminal: { model: ["--model", "{}"], resume: ["--resume", "{}"], resumeLast: ["--continue"] },
  login: { args: ["login"] },

  credentials: {
    keys: [{ env: "AUGMENT_SESSION_AUTH" }, { env: "AUGMENT_API_TOKEN" }],
    files: [{ path: ".augment/session.json", login: [{ key: "accessToken" }] }],
  },
  settings: [{ path: ".augment/settings.json", follow: ["model"], enforce: ["toolPermissions"] }],
  portable: [".augment/rules", ".augment/commands", ".augment/skills"],
  sessions: [".augment/sessions"],
  env: { set: { AUGMENT_DISABLE_AUTO_UPDATE: "1" }, pass: ["AUGMENT_API_URL"] },
};
