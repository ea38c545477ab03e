import { type AgentReference, loadCatalog } from "../agents/lookup.js";
import type { AgentDescriptor } from "../agents/schema/descriptor.js";
import type { CallOptions } from "../base/context.js";
import type { DoctorOptions, DoctorReport } from "../installers/doctor/doctor.js";
import type { Finding } from "../installers/doctor/finding.js";
import type { ImportedAgent, ImportOptions, ImportResult } from "../installers/import/import.js";
import type { NativeInstall, NativeInstallOptions } from "../installers/native/install.js";
import type { NativeScriptOptions } from "../installers/native/recipe.js";
import type { NativeScript } from "../installers/native/standalone.js";
import type { SyncChange } from "../installers/sync/marks.js";
import type { SyncOptions, SyncResult } from "../installers/sync/sync.js";
import type { Call } from "./call.js";

export type {
  DoctorOptions,
  DoctorReport,
  Finding,
  ImportedAgent,
  ImportOptions,
  ImportResult,
  NativeInstall,
  NativeInstallOptions,
  NativeScript,
  NativeScriptOptions,
  SyncChange,
  SyncOptions,
  SyncResult,
};

export interface SetupApi {
  /** The built-in descriptors and the user's valid ones. Unlike `list`, it looks for no program. */
  descriptors(options?: CallOptions): Promise<readonly AgentDescriptor[]>;
  /** Runs the vendor's install script for the agent's own CLI. */
  installNative(agent: AgentReference, options?: NativeInstallOptions): Promise<NativeInstall>;
  /** The same steps as a standalone script, for an image build. */
  nativeInstallScript(agent: AgentReference, options?: NativeScriptOptions): Promise<NativeScript>;
  /** Writes descriptors for the ACP registry's index, or for one entry. `source` is a file or a URL. */
  importAgents(source: string, options?: ImportOptions): Promise<ImportResult>;
  /** Copies the user's settings, instructions and skills into a home, and keeps what changed there. */
  syncHome(agent: AgentReference, options?: SyncOptions): Promise<SyncResult>;
  /** What is wrong on this machine, and how to mend it. */
  doctor(options?: DoctorOptions): Promise<DoctorReport>;
}

export function setupApi(call: Call): SetupApi {
  return {
    descriptors: (options = {}) => call(options, async (context) => (await loadCatalog(context)).agents),
    installNative: (agent, options = {}) =>
      call(options, async (context) =>
        (await import("../installers/native/install.js")).installNative(agent, options, context),
      ),
    nativeInstallScript: (agent, options = {}) =>
      call(options, async (context) =>
        (await import("../installers/native/standalone.js")).nativeScript(agent, options, context),
      ),
    importAgents: (source, options = {}) =>
      call(options, async (context) =>
        (await import("../installers/import/import.js")).importAgents(source, options, context),
      ),
    syncHome: (agent, options = {}) =>
      call(options, async (context) => (await import("../installers/sync/sync.js")).syncHome(agent, options, context)),
    doctor: (options = {}) =>
      call(options, async (context) => (await import("../installers/doctor/doctor.js")).doctor(options, context)),
  };
}
