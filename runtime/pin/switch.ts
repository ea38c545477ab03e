import lt from "semver/functions/lt.js";
import type { Context } from "../../base/context.js";
import { tidy } from "../maintenance/tidy.js";
import { packageOf } from "../versions/adapter.js";
import { specOf } from "../versions/agents-here.js";
import { type EffectiveVersion, effectiveVersion } from "../versions/effective.js";
import { forgetOneOff, isSame, remember } from "../versions/history.js";
import type { PinEntry } from "../versions/pins.js";
import { abilitiesInForce, examine, platformOf, prove, type TrialOptions, type TrialRequest } from "./candidate.js";
import { type Changes, changesBetween } from "./changes.js";
import { commitPins, entryAfter, selectionOf } from "./commit.js";
import { type DependencyChange, dependencyChanges } from "./dependencies.js";

export interface PinOptions extends TrialOptions {
  /** Says what would happen, and installs, starts and changes nothing. */
  readonly dryRun?: boolean;
}

export interface PinResult {
  readonly id: string;
  readonly package: string;
  /** `repair` is the version in force, which was damaged or not installed. */
  readonly operation: "update" | "rollback" | "repair" | "up_to_date";
  readonly version: string;
  /** Where `rollback` now leads. */
  readonly previous: string | null;
  readonly pinnedBy: "default" | "operator";
  readonly dryRun: boolean;
  readonly probe: "passed" | "passed_before" | "skipped";
  /** What it answered, unless the probe was skipped. */
  readonly status: "ok" | "auth_required" | null;
  readonly reportedVersion: string | null;
  /** It reports another version than its pin. */
  readonly escapedPin: boolean;
  /** Against the version that was in force; `null` unless both have been probed. */
  readonly changes: Changes | null;
  /** The adapter's own dependencies that differ, among them the agent's core; `null` unless both are locked. */
  readonly dependencies: readonly DependencyChange[] | null;
  /** The publisher's message. Only `pin` asks the registry for it. */
  readonly deprecated: string | null;
}

/** Install, probe, then switch. Until the last step, the version in force is untouched. */
export async function switchVersion(
  request: TrialRequest & { readonly options: PinOptions },
  target: EffectiveVersion & { readonly asksRegistry?: boolean },
  context: Context,
): Promise<PinResult> {
  const { descriptor, options } = request;
  const { version, pinnedBy } = target;
  const selection = selectionOf(target);
  const inForce = (): EffectiveVersion => effectiveVersion(descriptor, context) as EffectiveVersion;
  let before = inForce();
  const platform = await platformOf(request, context);
  const deprecated = target.asksRegistry
    ? await (await import("./standing.js")).checkStanding(specOf(descriptor, selection, platform), context)
    : null;
  const candidate = await examine(request, selection, platform, context);
  // To drop a pin that equals the shipped one changes no launch, so there is nothing to install.
  const idle = pinnedBy === "default" && isSame(before, target) && candidate.state !== "damaged";
  const operation = (): PinResult["operation"] => {
    if (!isSame(before, target)) return lt(version, before.version, { loose: true }) ? "rollback" : "update";
    return idle || candidate.state === "intact" ? "up_to_date" : "repair";
  };
  let entry = entryAfter(descriptor, target, context);
  const result = (more?: Partial<PinResult>): PinResult => ({
    id: descriptor.id,
    package: packageOf(descriptor),
    operation: operation(),
    version,
    previous: entry.previous?.version ?? null,
    pinnedBy,
    dryRun: options.dryRun ?? false,
    probe: "skipped",
    status: null,
    reportedVersion: null,
    escapedPin: false,
    changes: null,
    dependencies: dependencyChanges(
      specOf(descriptor, before, platform),
      specOf(descriptor, target, platform),
      context,
    ),
    deprecated,
    ...more,
  });
  const commit = async (): Promise<void> => {
    before = inForce();
    if (isSame(before, target) && before.pinnedBy === pinnedBy) return;
    await commitPins((): [string, PinEntry][] => {
      before = inForce();
      entry = entryAfter(descriptor, target, context);
      return [[descriptor.id, entry]];
    }, context);
  };
  if (options.dryRun) return result();
  if (idle) return commit().then(() => result());

  // So that another operator's pin does not prune it meanwhile, and a second try need not download it again.
  await remember(descriptor, "oneOffs", selection, context).catch(() => {});
  const { abilities, probed } = await prove(request, candidate, context);
  const replaced = { selection: before, platform };
  const former = isSame(before, target) ? undefined : await abilitiesInForce(request, replaced, probed, context);
  context.signal?.throwIfAborted();
  await commit();
  await forgetOneOff(descriptor, selection, context).catch(() => {});
  if (pinnedBy === "default") await remember(descriptor, "defaults", selection, context).catch(() => {});
  await tidy(descriptor, context);
  if (!abilities) return result();
  const { status, reportedVersion, escapedPin } = abilities;
  const changes = former ? changesBetween(former, abilities) : null;
  return result({ probe: probed ? "passed" : "passed_before", status, reportedVersion, escapedPin, changes });
}
