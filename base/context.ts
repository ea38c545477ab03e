import { homedir } from "node:os";
import { type Directories, type Environment, locateDirectories } from "./directories.js";

export type ProgressEvent =
  | { readonly type: "step"; readonly message: string }
  | { readonly type: "warning"; readonly message: string }
  /** A process is about to start, with the caller's own stdio if `terminal`. */
  | { readonly type: "started"; readonly id: string; readonly terminal: boolean }
  | {
      readonly type: "download";
      /** Such as `pi-acp@0.0.34`. */
      readonly label: string;
      readonly bytes: number;
      /** Packages or files that are finished, out of `total`. */
      readonly done: number;
      readonly total: number;
    };

/** What every call of the library accepts. */
export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (event: ProgressEvent) => void;
  /** Fail instead of using the network. */
  readonly offline?: boolean;
}

export interface Program {
  readonly path: string;
  readonly version: string;
}

/** All that the library knows of the calling process. Nothing below this file reads it from `process`. */
export interface Context extends CallOptions {
  readonly env: Environment;
  readonly os: NodeJS.Platform;
  readonly cpu: string;
  /** The real home. */
  readonly userHome: string;
  readonly cwd: string;
  /** The running Node; its version has no `v`. */
  readonly node: Program;
  /** Absent on Windows. */
  readonly user?: { readonly uid: number; readonly gid: number };
  readonly dirs: Directories;
  /** A launch or a `list`. Other calls, dry runs among them, do not write to the cache merely to be faster next time. */
  readonly hurried?: boolean;
}

export interface HostOptions {
  /** In place of `process.env`. */
  readonly env?: Environment;
  /** In place of `process.cwd()`. */
  readonly cwd?: string;
  /** Holds `config/`, `data/`, `cache/` and `homes/`, as `KANDEV_AGENT_DIR` does. */
  readonly dir?: string;
}

export function readContext({ env: given = process.env, cwd = workingDirectory(), dir }: HostOptions = {}): Context {
  const os = process.platform;
  // Windows ignores the case of names, and a plain copy would not.
  const entries = Object.entries(given).map(([name, value]) => [os === "win32" ? name.toUpperCase() : name, value]);
  const env: Environment = { ...Object.fromEntries(entries), ...(dir && { KANDEV_AGENT_DIR: dir }) };
  const userHome = (os === "win32" ? env.USERPROFILE : env.HOME) || homedir();
  return {
    env,
    os,
    cpu: process.arch,
    userHome,
    cwd,
    node: { path: process.execPath, version: process.versions.node },
    user: process.getuid && process.getgid && { uid: process.getuid(), gid: process.getgid() },
    dirs: locateDirectories({ env, os, userHome, cwd }),
  };
}

/** A shell can be in a folder that has since been deleted. The path then fails where a workspace is needed. */
function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? "/deleted-working-directory";
  }
}

export function warn(context: CallOptions, message: string): void {
  context.onProgress?.({ type: "warning", message });
}

export function announce(context: CallOptions, message: string): void {
  context.onProgress?.({ type: "step", message });
}
