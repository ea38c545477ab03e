import { AmpACP } from "./catalog/amp.js";
import { AntigravityACP } from "./catalog/antigravity.js";
import { Auggie } from "./catalog/auggie.js";
import { ClaudeACP } from "./catalog/claude.js";
import { CodexACP } from "./catalog/codex.js";
import { CopilotACP } from "./catalog/copilot.js";
import { CursorACP } from "./catalog/cursor.js";
import { DevinACP } from "./catalog/devin.js";
import { DroidACP } from "./catalog/droid.js";
import { Gemini } from "./catalog/gemini.js";
import { GooseACP } from "./catalog/goose.js";
import { GrokACP } from "./catalog/grok.js";
import { HermesACP } from "./catalog/hermes.js";
import { IFlowACP } from "./catalog/iflow.js";
import { KilocodeACP } from "./catalog/kilocode.js";
import { KimiACP } from "./catalog/kimi.js";
import { KiroACP } from "./catalog/kiro.js";
import { MiniMaxACP } from "./catalog/minimax.js";
import { MuseACP } from "./catalog/muse.js";
import { MuseNative } from "./catalog/muse-native.js";
import { OmpACP } from "./catalog/omp.js";
import { OpenCodeACP } from "./catalog/opencode.js";
import { PiACP } from "./catalog/pi.js";
import { QoderACP } from "./catalog/qoder.js";
import { QwenACP } from "./catalog/qwen.js";
import { TraeACP } from "./catalog/trae.js";
import type { AgentDescriptor } from "./schema/descriptor.js";

export {
  AmpACP,
  AntigravityACP,
  Auggie,
  ClaudeACP,
  CodexACP,
  CopilotACP,
  CursorACP,
  DevinACP,
  DroidACP,
  Gemini,
  GooseACP,
  GrokACP,
  HermesACP,
  IFlowACP,
  KilocodeACP,
  KimiACP,
  KiroACP,
  MiniMaxACP,
  MuseACP,
  MuseNative,
  OmpACP,
  OpenCodeACP,
  PiACP,
  QoderACP,
  QwenACP,
  TraeACP,
};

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
  AmpACP,
  AntigravityACP,
  Auggie,
  CursorACP,
  DevinACP,
  DroidACP,
  GooseACP,
  GrokACP,
  HermesACP,
  IFlowACP,
  KilocodeACP,
  KimiACP,
  KiroACP,
  MiniMaxACP,
  MuseNative,
  OmpACP,
  QoderACP,
  TraeACP,
];
