import type { Readable, Writable } from "node:stream";
import type { NativeCli } from "../../agents/discovery/native-check.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context, Program } from "../../base/context.js";
import type { AgentError } from "../../base/errors.js";
import type { Platform } from "../../base/platform.js";
import type { LaunchPlan, Limits, Mount } from "./plan.js";
import type { ExecutorSettings } from "./settings.js";

export type { NativeCli };

/** Starts agents in one kind of place. It holds no state of a launch, so many can share it. */
export interface Executor {
  readonly name: string;
  /** What a built-in executor was made with, so that a sign-in command can come back to the same place. */
  readonly settings?: ExecutorSettings;
  /** Reports the place, before anything is downloaded. Throws for a limit that it cannot enforce. */
  inspect(request: TargetRequest, context: Context): Promise<Target>;
  /** A command that ends whatever `start` leaves outside our own processes. It runs if the launcher is killed. */
  cleanup?(plan: LaunchPlan, context: Context): Cleanup;
  start(plan: LaunchPlan, context: Context): Promise<AgentProcess>;
}

export interface TargetRequest {
  readonly descriptor: AgentDescriptor;
  readonly limits: Limits;
  /** The user's explicit path for `descriptor.native`. */
  readonly nativePath?: string;
  /** Remembered facts proved stale: ask the place again. */
  readonly fresh?: boolean;
}

export interface Target {
  /** `host` sees all of the caller's files, `confined` only the plan's mounts, and `remote` is another machine. */
  readonly kind: "host" | "confined" | "remote";
  readonly platform: Platform;
  /** The Node that is there. */
  readonly node?: Program;
  /** The caller's programs can run there, at their own paths, so another of the caller's Nodes may be chosen. */
  readonly runsHostPrograms: boolean;
  /** Present whenever the descriptor has `native`: `inspect` throws otherwise. */
  readonly native?: NativeCli;
  /** The place's own variables, such as an image's PATH. They replace the caller's. */
  readonly env?: Readonly<Record<string, string>>;
  /** Where the agent sees things. Whatever is left out keeps its path. */
  readonly layout?: {
    readonly home?: string;
    readonly temp?: string;
    /** Trees and primed caches are folders in this one; a tree's is named by its digest. */
    readonly store?: string;
  };
  /** On a `remote` target, the folder that holds its homes. `start` prepares and removes them there. */
  readonly homes?: string;
  /** On a `remote` target, the working directory when none is asked for. */
  readonly cwd?: string;
  /** What `native` needs in order to be there. */
  readonly mounts?: readonly Mount[];
  /** These facts are from a cache. If `start` then throws with `details.staleTarget`, the launch asks again. */
  readonly remembered?: boolean;
  /** Plain JSON without secrets, handed back in the plan. */
  readonly executorData?: unknown;
}

/** It is stored on disk, so it holds no secret. */
export interface Cleanup {
  readonly argv: readonly [string, ...string[]];
  readonly env: Readonly<Record<string, string>>;
}

export interface Exit {
  /** 128 plus the signal's number, if a signal ended it. */
  readonly code: number;
  readonly signal?: string;
  /** The way to the agent was lost, so `code` is not the agent's own. */
  readonly failure?: AgentError;
  /** The target's copy of the tree was damaged and has been dropped, so another start may succeed. */
  readonly damaged?: boolean;
}

export interface AgentProcess {
  /** Our own child, if there is one. After a killed launcher, what is left of its session is ended. */
  readonly pid?: number;
  /** Absent when the plan is for a terminal. */
  readonly pipes?: { readonly stdin: Writable; readonly stdout: Readable; readonly stderr: Readable };
  /** The agent's own exit. Never rejects. */
  readonly exited: Promise<Exit>;
  /** Closes stdin, waits, then ends every descendant, container or pod. Always called, after an exit too. */
  stop(): Promise<void>;
}
