import type { ExecutorName, ExecutorSettings } from "../../runtime/executors/settings.js";
import type { Machine } from "../support/machine.js";

/** What differs between executors, for the conformance suite and the benchmark. Every engine runs on this machine. */
export interface Engine {
  /** For titles, such as `rootless podman`. */
  readonly title: string;
  readonly executor: ExecutorName;
  readonly settings: ExecutorSettings;
  /** What the launcher needs in order to reach the engine, PATH included. */
  readonly env: Record<string, string>;
  /** Who runs the launcher, if not we. */
  readonly user?: { uid: number; gid: number };
  /**
   * The engine's private network, which has no way out. A launcher that is run behind `enter` still reaches the
   * engine, and its agent reaches a server that listens on `address` behind `enter`.
   */
  readonly network: { enter: string[]; address: string };
  /** Sets up a scratch machine to reach the engine. What it returns is added to `settings` and `env`. */
  prepare?(machine: Machine): Promise<Partial<Pick<Engine, "settings" | "env">> & { teardown?(): Promise<void> }>;
  /** The `--cwd` for an empty folder of ours, if the target knows it by another path or must be given it. */
  workspace?(folder: string): Promise<string>;
  /** The names and labels of all containers or pods there are. */
  leftovers?(): Promise<string>;
  /** The engine's own command for `node <args>` on our stdio, with `folder` visible at its path. Run it with `env`. */
  bare(args: string[], folder: string): string[];
}

/** A variable of with-engines.sh. */
export function provided(name: string): string {
  const value = process.env[`KANDEV_TEST_${name}`];
  if (!value) throw new Error(`KANDEV_TEST_${name} is not set: run this under test/engines/with-engines.sh`);
  return value;
}

export const testUser = () => ({ uid: Number(provided("UID")), gid: Number(provided("GID")) });

export const sharedNetwork = () => ({ enter: ["nsenter", `--net=${provided("NETNS")}`], address: provided("ADDRESS") });

/** The launch flags that choose this engine. */
export function launchFlags({ executor, settings }: Engine): string[] {
  const flag = (name: string) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return Object.entries({ executor, ...settings }).flatMap(([name, value]) => [flag(name), value]);
}
