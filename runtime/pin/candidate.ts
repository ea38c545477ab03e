import type { Context } from "../../base/context.js";
import type { Platform } from "../../base/platform.js";
import type { ProbeOptions } from "../acp/probe.js";
import { chooseExecutor } from "../executors/choose.js";
import { inspectTarget, type LaunchRequest, resolvePrograms } from "../launch/resolve.js";
import { ensureTree } from "../store/ensure.js";
import { findTree } from "../store/find.js";
import { repairTree } from "../store/repair.js";
import type { Tree } from "../store/tree.js";
import { verifyTree } from "../store/verify.js";
import { specOf } from "../versions/agents-here.js";
import { holding } from "../versions/effective.js";
import type { Selection } from "../versions/pins.js";
import type { Abilities } from "./changes.js";
import { readPass, writePass } from "./passes.js";

export interface TrialOptions extends Omit<ProbeOptions, "version" | "args" | "terminal"> {
  /** `false` switches without starting the version first. */
  readonly probe?: boolean;
}

export type TrialRequest = LaunchRequest & { readonly options: TrialOptions };

/** A version on the executor's platform, as the store has it now. */
export interface Candidate {
  readonly selection: Selection;
  readonly platform: Platform;
  readonly state: "intact" | "damaged" | "absent";
}

export interface Proof {
  readonly abilities?: Abilities;
  /** It was started just now, and not only remembered. */
  readonly probed: boolean;
}

/** A version that is being replaced may be one that hangs. */
const COMPARISON_SECONDS = 15;

/** The agent's native CLI need not be there for this. */
export async function platformOf({ descriptor, options }: LaunchRequest, context: Context): Promise<Platform> {
  const executor = await chooseExecutor(options);
  return (await executor.inspect({ descriptor: { ...descriptor, native: undefined }, limits: {} }, context)).platform;
}

export async function examine(
  { descriptor }: LaunchRequest,
  selection: Selection,
  platform: Platform,
  context: Context,
): Promise<Candidate> {
  const tree = findTree(specOf(descriptor, selection, platform), context);
  if (!tree) return { selection, platform, state: "absent" };
  return { selection, platform, state: (await verifyTree(tree, context)).length > 0 ? "damaged" : "intact" };
}

/** Installs or repairs the candidate, and probes it unless it is intact and has passed before. */
export async function prove(given: TrialRequest, candidate: Candidate, context: Context): Promise<Proof> {
  const { selection, platform, state } = candidate;
  const request = requestFor(given, selection);
  const spec = specOf(given.descriptor, selection, platform);
  const wantsProbe = given.options.probe !== false;
  // As a launch does it, so that a missing CLI or Node is found before the download.
  if (state === "absent" && wantsProbe)
    await resolvePrograms(request, (await inspectTarget(request, context)).target, context);
  const tree = await (state === "damaged" ? repairTree : ensureTree)(spec, context);
  const passed = state === "intact" ? readPass(request, tree, context) : undefined;
  if (passed || !wantsProbe) return { abilities: passed, probed: false };
  return { abilities: await trial(request, tree, context), probed: true };
}

/** What the version in force can do, if that is known or, with `mayProbe`, can be learnt without a download. */
export async function abilitiesInForce(
  given: TrialRequest,
  { selection, platform }: Omit<Candidate, "state">,
  mayProbe: boolean,
  context: Context,
): Promise<Abilities | undefined> {
  const tree = findTree(specOf(given.descriptor, selection, platform), context);
  const timeout = given.options.timeout ?? COMPARISON_SECONDS;
  const request = requestFor({ ...given, options: { ...given.options, timeout, onStderr: undefined } }, selection);
  const passed = tree && readPass(request, tree, context);
  if (!tree || passed || !mayProbe) return passed;
  return trial(request, tree, { ...context, offline: true, onProgress: undefined }).catch(() => undefined);
}

function requestFor({ descriptor, options }: TrialRequest, selection: Selection): TrialRequest {
  return { descriptor: holding(descriptor, selection), options: { ...options, version: selection.version } };
}

async function trial(request: TrialRequest, tree: Tree, context: Context): Promise<Abilities> {
  const abilities = await (await import("./trial.js")).runTrial(request, tree, context);
  writePass(request, tree, abilities, context);
  return abilities;
}
