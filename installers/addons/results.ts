import type { CallOptions } from "../../base/context.js";
import type { ExecutorSettings } from "../../runtime/executors/settings.js";
import type { LaunchSettings } from "../../runtime/launch-options.js";

export interface AddonListOptions extends CallOptions {
  /** Only the add-ons for this agent. */
  readonly agent?: string;
  /** Only what is in homes of this name. */
  readonly home?: string;
}

export interface RemoveAddonOptions extends CallOptions {
  readonly home?: string;
  /** Report, and write nothing. */
  readonly dryRun?: boolean;
}

/** The executor is the one on which the requirements are checked. */
export interface AddAddonOptions
  extends RemoveAddonOptions,
    ExecutorSettings,
    Pick<LaunchSettings, "executor" | "nativePath" | "env"> {
  /** Paths of the user's own files, by the name of the `write` step that each replaces. */
  readonly files?: Readonly<Record<string, string>>;
}

export interface AddonInfo {
  readonly id: string;
  readonly description: string | null;
  /** `missing` is in a home, and has no descriptor any more. */
  readonly source: "built-in" | "user" | "missing";
  readonly agents: readonly string[];
  /** The versions that adding it now would give. */
  readonly packages: Readonly<Record<string, string>>;
  readonly homes: readonly AddonInHome[];
}

export interface AddonInHome {
  readonly agent: string;
  readonly home: string;
  /** The versions that it was added with. */
  readonly packages: Readonly<Record<string, string>>;
}

export interface AddonResult extends AddonInHome {
  readonly id: string;
  /** The home's folder. */
  readonly path: string;
  /** With `dryRun`, what it would be. `absent` is a removal with nothing to remove. */
  readonly operation: "added" | "replaced" | "unchanged" | "removed" | "absent";
  readonly dryRun: boolean;
  /** What is done to the home, in words. */
  readonly steps: readonly string[];
  /** Files of the add-on that stay because they were changed since, relative to the home. */
  readonly kept: readonly string[];
}
