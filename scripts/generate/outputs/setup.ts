import * as z from "zod";
import type * as api from "../../../index.js";
import { errorCode, exactly, flag, text, textByName, textOrNull, texts } from "./exact.js";

export const nativeInstall = exactly<api.NativeInstall>()(
  z.object({
    id: text,
    command: text,
    url: text,
    interpreter: text,
    env: textByName,
    directory: textOrNull,
    path: textOrNull,
    version: textOrNull,
    dryRun: flag,
  }),
);

export const nativeScript = exactly<api.NativeScript>()(z.object({ id: text, script: text }));

export const home = exactly<api.HomeInfo>()(
  z.object({ agent: text, name: text, path: text, exists: flag, inUse: flag, lastUsed: textOrNull }),
);

export const sync = exactly<api.SyncResult>()(
  z.object({
    agent: text,
    home: text,
    path: text,
    dryRun: flag,
    changes: z.array(
      z.object({
        path: text,
        key: text.optional(),
        action: z.enum(["added", "updated", "removed", "unchanged", "kept", "skipped"]),
        reason: text.optional(),
      }),
    ),
  }),
);

const addonInHome = z.object({ agent: text, home: text, packages: textByName });

export const addon = exactly<api.AddonInfo>()(
  z.object({
    id: text,
    description: textOrNull,
    source: z.enum(["built-in", "user", "missing"]),
    agents: texts,
    packages: textByName,
    homes: z.array(addonInHome),
  }),
);

export const addonChange = exactly<api.AddonResult>()(
  addonInHome.extend({
    id: text,
    path: text,
    operation: z.enum(["added", "replaced", "unchanged", "removed", "absent"]),
    dryRun: flag,
    steps: texts,
    kept: texts,
  }),
);

export const imported = exactly<api.ImportResult>()(
  z.object({
    source: text,
    dryRun: flag,
    agents: z.array(
      z.object({
        id: text,
        status: z.enum(["added", "updated", "unchanged", "skipped", "invalid"]),
        version: textOrNull,
        distribution: z.enum(["npx", "binary", "uvx"]).nullable(),
        reason: textOrNull,
        path: textOrNull,
        droppedVariables: texts,
      }),
    ),
  }),
);

export const doctor = exactly<api.DoctorReport>()(
  z.object({
    ok: flag,
    findings: z.array(
      z.object({
        area: z.enum(["node", "folders", "npm", "config", "pins", "store", "agents", "executors"]),
        subject: textOrNull,
        level: z.enum(["ok", "absent", "warning", "error"]),
        message: text,
        hint: textOrNull,
        code: errorCode.nullable(),
      }),
    ),
  }),
);

export const completion = z.object({ shell: text, script: text });
