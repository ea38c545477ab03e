import { announce } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { labelOf } from "../layout.js";
import { offlineError } from "../network/failures.js";
import type { Network } from "../network/network.js";
import { ageRule, tooYoung } from "../registry/release-age.js";
import { readLock } from "./files.js";
import type { Lock, LockSpec } from "./lock.js";
import { selectPackages, type Target, type Wanted } from "./select.js";

export interface InstallPlan {
  /** With no gap for the target. */
  readonly lock: Lock;
  readonly packages: readonly Wanted[];
}

/** What to install for a target. A repair brings nothing new, so release-age rules do not hold it up. */
export async function planInstall(spec: LockSpec & Target, repair: boolean, network: Network): Promise<InstallPlan> {
  try {
    const plan = await completed(readLock(spec, network.context) ?? (await resolved(spec, network)), spec, network);
    if (!repair) await checkAges(plan.packages, network);
    return plan;
  } catch (error) {
    if (!(error instanceof AgentError) || error.code !== "VERSION_TOO_YOUNG") throw error;
    const { offerOlder } = await import("../registry/published.js");
    throw await offerOlder(error, spec.package, spec.version, network);
  }
}

async function resolved(spec: LockSpec, { context }: Network): Promise<Lock> {
  if (context.offline) throw offlineError({ what: labelOf(spec) });
  announce(context, `Resolving ${labelOf(spec)}`);
  return (await import("./resolve.js")).resolveLock(spec, context);
}

async function completed(lock: Lock, target: Target, network: Network): Promise<InstallPlan> {
  const { packages, gaps } = selectPackages(lock, target);
  if (!gaps[0]) return { lock, packages };
  const { fillGap } = await import("./complete.js");
  return completed(await fillGap(lock, gaps[0], network), target, network);
}

async function checkAges(packages: readonly Wanted[], network: Network): Promise<void> {
  const settings = await network.settings();
  const judge = await ageRule(settings);
  const young = packages.map((one) => ({ ...one, ...judge(one.name, one.time) })).filter(({ allowed }) => !allowed);
  // The youngest decides when the whole tree is eligible.
  const [youngest] = young.sort((left, right) => Date.parse(right.time ?? "") - Date.parse(left.time ?? ""));
  if (youngest) throw tooYoung(youngest, settings);
}
