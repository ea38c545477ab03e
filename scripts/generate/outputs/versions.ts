import * as z from "zod";
import type * as api from "../../../index.js";
import { count, exactly, failure, flag, pinnedBy, text, textOrNull, texts } from "./exact.js";

const adapter = z.object({ id: text, package: text, version: text });

export const versions = exactly<api.VersionList>()(
  adapter.extend({
    registry: text,
    pinnedBy,
    shipped: text,
    previous: textOrNull,
    latest: textOrNull,
    versions: z.array(
      z.object({
        version: text,
        time: textOrNull,
        deprecated: textOrNull,
        allowed: flag,
        eligibleAt: textOrNull,
        installed: flag,
      }),
    ),
  }),
);

export const freshness = exactly<api.Freshness>()(
  adapter.extend({
    pinnedBy,
    status: z.enum(["current", "outdated", "unknown"]),
    latest: textOrNull,
    newestAllowed: textOrNull,
    deprecated: textOrNull,
    error: failure.nullable(),
  }),
);

const difference = z.object({ added: texts, removed: texts });

export const pin = exactly<api.PinResult>()(
  adapter.extend({
    operation: z.enum(["update", "rollback", "repair", "up_to_date"]),
    previous: textOrNull,
    pinnedBy,
    dryRun: flag,
    probe: z.enum(["passed", "passed_before", "skipped"]),
    status: z.enum(["ok", "auth_required"]).nullable(),
    reportedVersion: textOrNull,
    escapedPin: flag,
    changes: z
      .object({ models: difference.nullable(), modes: difference.nullable(), capabilities: difference })
      .nullable(),
    dependencies: z.array(z.object({ name: text, from: textOrNull, to: textOrNull })).nullable(),
    deprecated: textOrNull,
  }),
);

const tree = adapter.extend({
  id: textOrNull,
  platform: text,
  path: textOrNull,
  damage: z.array(z.object({ file: text, problem: z.enum(["missing", "altered", "added", "not executable"]) })),
});

export const verify = exactly<api.VerifyResult>()(z.object({ ok: flag, trees: z.array(tree) }));

export const repair = exactly<api.RepairResult>()(
  z.object({ trees: z.array(tree.extend({ action: z.enum(["none", "rebuilt", "installed"]) })) }),
);

export const prune = exactly<api.PruneResult>()(
  z.object({
    dryRun: flag,
    dropped: z.array(
      z.object({
        kind: z.enum(["tree", "superseded", "staging", "tarball", "cache"]),
        path: text,
        bytes: count,
        package: textOrNull,
        version: textOrNull,
        platform: textOrNull,
      }),
    ),
    bytes: count,
    keptBytes: count,
  }),
);

const bundle = z.object({ file: text, platforms: texts, tarballs: count });

export const exported = exactly<api.ExportBundleResult>()(bundle.extend({ bytes: count, agents: z.array(adapter) }));

export const imported = exactly<api.ImportBundleResult>()(
  bundle.extend({ agents: z.array(adapter.extend({ previous: textOrNull, known: flag })) }),
);
