import type { CallOptions } from "../base/context.js";
import type { Executor } from "./executors/executor.js";
import type { ExecutorName, ExecutorSettings } from "./executors/settings.js";
import type { AuthChoice } from "./home/credentials/choose.js";
import type { AskedVariables } from "./home/environment.js";

export interface MountOption {
  readonly source: string;
  /** Where the agent sees it; the same path by default. */
  readonly target?: string;
  readonly writable?: boolean;
}

/** The launch flags. The config file can give a default for each. */
export interface LaunchSettings extends ExecutorSettings {
  /** A name, `temporary` for one that is removed afterwards, or `host` for the real home. */
  readonly home?: string;
  readonly cwd?: string;
  readonly env?: AskedVariables;
  readonly auth?: AuthChoice;
  readonly executor?: ExecutorName | Executor;
  readonly mounts?: readonly MountOption[];
  readonly network?: "none" | "default";
  /** Bytes, or text such as `512m` or `4g`. */
  readonly memory?: number | string;
  readonly cpus?: number;
  readonly pids?: number;
  /** Lets an agent that is off `local` use the client's file and terminal methods. */
  readonly clientTools?: boolean;
  /** The agent's native CLI, in place of a search. */
  readonly nativePath?: string;
  /** Refuses a native CLI that is newer than any tested. */
  readonly strictVersions?: boolean;
  /** Seconds that the agent has for each step of the handshake. Downloads do not count. */
  readonly timeout?: number;
  readonly offline?: boolean;
}

export interface LaunchOptions extends LaunchSettings, CallOptions {
  /** For this launch only, as `<agent>@<version>`. */
  readonly version?: string;
  /** Added to the agent's own arguments. */
  readonly args?: readonly string[];
  /** Gives the agent the caller's own stdio, as a client's sign-in needs. There is no relay then. */
  readonly terminal?: boolean;
}
