import type { Program } from "../../../base/context.js";
import type { Failure } from "../../../base/errors.js";
import type { Platform } from "../../../base/platform.js";
import type { Exit, NativeCli, TargetRequest } from "../executor.js";
import type { LaunchPlan } from "../plan.js";
import type { Channel } from "./channel.js";

export const lanes = { stdin: 1, stdout: 2, stderr: 3, tree: 4 } as const;

/** Where things lie on a target. */
export interface Folders {
  readonly homes: string;
  readonly store: string;
  /** The working directory when none is asked for. */
  readonly cwd: string;
}

/** A container's folders are ours to choose, and its variables were set for the agent. An account has its own. */
export type Site = { readonly kind: "account" } | { readonly kind: "container"; readonly folders: Folders };

/** What a plan is built on. They are cheap to gather, so each launch compares them with what is there now. */
export interface Facts extends Folders {
  readonly platform: Platform;
  readonly node: Program;
  /** The size and time of the native CLI's files, by path. */
  readonly stamps: Readonly<Record<string, string>>;
}

/** It is the plan's `executorData`, or part of it. */
export interface Survey {
  readonly site: Site;
  readonly facts: Facts;
  /** PATH is not among the facts, since some version managers make a new one for each login. */
  readonly path: string;
  readonly native?: NativeCli;
  /** The descriptor's `env.relocating`, which a container's own variables must not set. */
  readonly relocating?: object;
}

export interface Question extends Pick<TargetRequest, "descriptor" | "nativePath"> {
  readonly site: Site;
}

export type Command = Pick<LaunchPlan, "argv" | "env" | "cwd" | "terminal"> & { readonly runId: string };

export type Order =
  | { readonly type: "inspect"; readonly question: Question }
  | { readonly type: "launch"; readonly plan: LaunchPlan }
  /** From a supervisor to the one that it has on a terminal. */
  | { readonly type: "run"; readonly command: Command }
  | { readonly type: "annex"; readonly source: string }
  | { readonly type: "stop" };

export type Report =
  | { readonly type: "survey"; readonly survey: Survey }
  | { readonly type: "failed"; readonly failure: Failure }
  | { readonly type: "wantAnnex" }
  | { readonly type: "wantTree"; readonly digest: string }
  /** For a terminal, `socket` is where a second connection finds the launch. */
  | { readonly type: "started"; readonly socket?: string }
  | { readonly type: "exited"; readonly exit: Omit<Exit, "failure"> }
  /** Nothing of the launch is left. */
  | { readonly type: "done" };

export type LauncherChannel = Channel<Report, Order>;
export type SupervisorChannel = Channel<Order, Report>;
