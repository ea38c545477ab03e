import { ClaudeACP } from "./catalog/claude.js";
import { CodexACP } from "./catalog/codex.js";
import { CopilotACP } from "./catalog/copilot.js";
import { Gemini } from "./catalog/gemini.js";
import { MuseACP } from "./catalog/muse.js";
import { OpenCodeACP } from "./catalog/opencode.js";
import { PiACP } from "./catalog/pi.js";
import { QwenACP } from "./catalog/qwen.js";
import type { AgentDescriptor } from "./schema/descriptor.js";

export { ClaudeACP, CodexACP, CopilotACP, Gemini, MuseACP, OpenCodeACP, PiACP, QwenACP };

/** In the order that `list` shows them. */
export const builtInAgents: readonly AgentDescriptor[] = [
  MuseACP,
  ClaudeACP,
  CodexACP,
  Gemini,
  CopilotACP,
  OpenCodeACP,
  PiACP,
  QwenACP,
];
