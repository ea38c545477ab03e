import type { AgentDescriptor } from "../schema/descriptor.js";
import { MuseACP } from "./muse.js";

const { native, terminal, login, credentials, portable, innerSandbox, env } = MuseACP;

export const MuseNative: AgentDescriptor = {
  id: "muse-native",
  name: "Muse (native)",
  description: "Meta's Muse Code in its own ACP mode, with no adapter",
  website: "https://dev.meta.ai",
  experimental: true,

  native: { ...native, command: "muse", env: undefined, acp: ["acp"] },

  terminal,
  login,

  credentials,
  portable,
  sessions: [".local/share/muse/sessions"],
  innerSandbox,
  env: { set: { ...env?.set, MUSE_EXPERIMENTAL_ACP: "on" }, relocating: env?.relocating },
};
