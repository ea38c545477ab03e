import type { LaunchHome } from "../home/seed.js";

export interface Mount {
  /** On the caller's machine; for `home` and `temp`, on the machine that holds the home. */
  readonly source: string;
  /** Where the agent sees it. */
  readonly target: string;
  readonly writable: boolean;
  /** `program` is a Node or native CLI of the host's, `cache` a primed cache, `extra` the user's own. */
  readonly role: "home" | "temp" | "workspace" | "git" | "tree" | "cache" | "program" | "certificate" | "extra";
  /** Names the content of a `tree`. */
  readonly digest?: string;
}

export interface Limits {
  readonly memoryBytes?: number;
  readonly cpus?: number;
  readonly pids?: number;
  readonly network?: "none";
}

/** Everything about one launch, as plain data. Paths in `argv`, `env` and `cwd` are the ones that the agent sees. */
export interface LaunchPlan {
  /** Lower-case letters and digits; `ps` shows it. */
  readonly id: string;
  readonly agent: string;
  readonly executor: string;
  readonly argv: readonly [string, ...string[]];
  /** The whole environment. Any value may be a secret, so none belongs in an argv or a manifest. */
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  readonly home: LaunchHome;
  readonly mounts: readonly Mount[];
  /** Only those that were asked for. An executor refuses one that it cannot enforce. */
  readonly limits: Limits;
  /** The program gets the caller's own stdio, in place of pipes. */
  readonly terminal: boolean;
  /** The agent runs its tools under bubblewrap, and so must be able to create namespaces. */
  readonly innerSandbox?: boolean;
  readonly executorData?: unknown;
}
