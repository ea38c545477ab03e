import type { AgentReference } from "../agents/lookup.js";
import type { CallOptions } from "../base/context.js";
import type { ExportBundleOptions, ExportBundleResult } from "../runtime/bundle/export.js";
import type { ImportBundleOptions, ImportBundleResult } from "../runtime/bundle/import.js";
import type { TreeReport, VerifyResult } from "../runtime/maintenance/check.js";
import type { PruneOptions, PruneResult } from "../runtime/maintenance/prune.js";
import type { RepairResult } from "../runtime/maintenance/repair.js";
import type { PinOptions, PinResult } from "../runtime/pin/switch.js";
import type { Freshness, OutdatedOptions } from "../runtime/versions/outdated.js";
import type { VersionInfo, VersionList } from "../runtime/versions/published.js";
import type { Call } from "./call.js";

export type {
  ExportBundleOptions,
  ExportBundleResult,
  Freshness,
  ImportBundleOptions,
  ImportBundleResult,
  OutdatedOptions,
  PinOptions,
  PinResult,
  PruneOptions,
  PruneResult,
  RepairResult,
  TreeReport,
  VerifyResult,
  VersionInfo,
  VersionList,
};

export interface VersionsApi {
  /** The published stable versions of the agent's adapter. */
  versions(agent: AgentReference, options?: CallOptions): Promise<VersionList>;
  /** The agents whose version is behind or deprecated, or could not be looked up. */
  outdated(options?: OutdatedOptions): Promise<Freshness[]>;
  /** Installs the version, probes it, then switches to it. `latest` is stored as the exact version. */
  pin(agent: AgentReference, version: string, options?: PinOptions): Promise<PinResult>;
  /** Pins the previous version. A second call comes back. */
  rollback(agent: AgentReference, options?: PinOptions): Promise<PinResult>;
  /** Goes back to the shipped version. */
  unpin(agent: AgentReference, options?: PinOptions): Promise<PinResult>;
  /** Hashes every installed file of one agent, or of all. Damage is a result, not an error. */
  verify(agent?: AgentReference, options?: CallOptions): Promise<VerifyResult>;
  /** Rebuilds what is damaged, from kept tarballs. */
  repair(agent?: AgentReference, options?: CallOptions): Promise<RepairResult>;
  /** Drops what is not effective, previous or running. */
  prune(options?: PruneOptions): Promise<PruneResult>;
  /** Writes pins, locks and tarballs to one file. */
  exportBundle(file: string, options?: ExportBundleOptions): Promise<ExportBundleResult>;
  importBundle(file: string, options?: ImportBundleOptions): Promise<ImportBundleResult>;
}

export function versionsApi(call: Call): VersionsApi {
  return {
    versions: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/versions/published.js")).listVersions(agent, context)),
    outdated: (options = {}) =>
      call(options, async (context) => (await import("../runtime/versions/outdated.js")).outdated(options, context)),
    pin: (agent, version, options = {}) =>
      call(options, async (context) => (await import("../runtime/pin.js")).pin(agent, version, options, context)),
    rollback: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/pin.js")).rollback(agent, options, context)),
    unpin: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/pin.js")).unpin(agent, options, context)),
    verify: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/maintenance/check.js")).verify(agent, context)),
    repair: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/maintenance/repair.js")).repair(agent, context)),
    prune: (options = {}) =>
      call(options, async (context) => (await import("../runtime/maintenance/prune.js")).prune(options, context)),
    exportBundle: (file, options = {}) =>
      call(options, async (context) =>
        (await import("../runtime/bundle/export.js")).exportBundle(file, options, context),
      ),
    importBundle: (file, options = {}) =>
      call(options, async (context) =>
        (await import("../runtime/bundle/import.js")).importBundle(file, options, context),
      ),
  };
}
