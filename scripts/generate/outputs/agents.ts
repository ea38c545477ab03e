import * as z from "zod";
import { descriptorSchema } from "../../../agents/schema/descriptor.js";
import type * as api from "../../../index.js";
import { count, errorCode, exactly, flag, pinnedBy, text, textByName, textOrNull, texts } from "./exact.js";

const auth = z.object({ source: z.enum(["env", "file", "home", "none"]), reason: text, hint: text.optional() });
const choices = z.array(z.object({ id: text, name: text }));

export const status = exactly<api.AgentStatus>()(
  z.object({
    id: text,
    name: text,
    available: flag,
    reason: textOrNull,
    code: errorCode.nullable(),
    hint: textOrNull,
    adapter: z.object({ package: text, version: text, pinnedBy, installed: flag, path: textOrNull }).nullable(),
    native: z
      .object({
        command: text,
        state: z.enum(["found", "missing", "wrong_program", "too_old", "untested", "timed_out"]),
        path: textOrNull,
        version: textOrNull,
      })
      .nullable(),
    auth,
  }),
);

export const details = exactly<api.AgentDetails>()(status.extend({ descriptor: descriptorSchema, npx: textOrNull }));

export const installed = exactly<api.Installed>()(
  z.object({ id: text, package: text, version: text, path: text, alreadyInstalled: flag }),
);

export const token = z.object({ agent: text, token: z.enum(["stored", "deleted"]) });

export const plan = exactly<api.ShownPlan>()(
  z.object({
    id: text,
    agent: text,
    executor: text,
    version: textOrNull,
    argv: z.tuple([text], text),
    env: textByName,
    cwd: text,
    home: z.object({
      agent: text,
      name: text,
      kind: z.enum(["named", "temporary", "host"]),
      path: text,
      temp: text,
      copies: texts,
    }),
    mounts: z.array(
      z.object({
        source: text,
        target: text,
        writable: flag,
        role: z.enum(["home", "temp", "workspace", "git", "tree", "cache", "program", "certificate", "extra"]),
        digest: text.optional(),
      }),
    ),
    limits: z.object({ memoryBytes: count, cpus: count, pids: count, network: z.literal("none") }).partial(),
    terminal: flag,
    innerSandbox: flag.optional(),
    auth,
  }),
);

export const probe = exactly<api.ProbeResult>()(
  z.object({
    id: text,
    status: z.enum(["ok", "auth_required"]),
    version: textOrNull,
    agentInfo: z.object({ name: text, version: text, title: text.nullish() }).nullable(),
    escapedPin: flag,
    protocolVersion: count,
    capabilities: z.record(text, z.unknown()),
    models: choices,
    modes: choices,
    currentModel: textOrNull,
    currentMode: textOrNull,
    authMethods: choices,
    auth,
    home: text,
    executor: text,
  }),
);

export const prompt = exactly<api.PromptResult>()(z.object({ sessionId: text, stopReason: text, text }));

export const running = exactly<api.RunningAgent>()(
  z.object({
    id: text,
    agent: text,
    version: textOrNull,
    executor: text,
    home: text,
    cwd: text,
    startedAt: text,
    pid: count,
  }),
);
