import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { type Platform, platformName } from "../../base/platform.js";
import { requestLaunch } from "../launch.js";
import { tidy } from "../maintenance/tidy.js";
import { examine, platformOf, prove, type TrialOptions, type TrialRequest } from "../pin/candidate.js";
import { commitPins, entryAfter } from "../pin/commit.js";
import { effectiveVersion } from "../versions/effective.js";
import { forgetOneOff, isSame } from "../versions/history.js";
import { type PinEntry, readPins, type Selection } from "../versions/pins.js";
import type { ImportedAgent } from "./import.js";
import type { Bundle } from "./open.js";
import { parsePlatform } from "./platforms.js";

/** What one of the bundle's pins means here. */
export interface Move {
  readonly agent: ImportedAgent;
  readonly selection: Selection;
  readonly descriptor?: AgentDescriptor;
  /** A shipped pin that this machine has too needs no entry. */
  readonly stored: boolean;
  readonly trial?: { readonly request: TrialRequest; readonly platform: Platform };
}

/** Changes nothing. */
export async function planPins(
  { pins, platforms }: Bundle,
  catalog: readonly AgentDescriptor[],
  options: TrialOptions,
  context: Context,
): Promise<Move[]> {
  // A damaged pin file stops the import now, and not once the rest is stored.
  readPins(context);
  const covered = platforms.map(parsePlatform).map(platformName);
  const moves: Move[] = [];
  for (const { id, package: name, selection, pinnedBy } of pins) {
    const namesake = catalog.find((agent) => agent.id === id);
    const descriptor = namesake?.adapter?.package === name ? namesake : undefined;
    const current = descriptor && effectiveVersion(descriptor, context);
    const previous = current && !isSame(current, selection) ? current.version : null;
    const agent = { id, package: name, version: selection.version, previous, known: descriptor !== undefined };
    // The entry of another package's agent with this id is not ours to replace.
    const stored = descriptor ? previous !== null || pinnedBy === "operator" : !namesake;
    const move = { agent, selection, descriptor, stored };
    if (!descriptor || previous === null || options.probe === false) {
      moves.push(move);
      continue;
    }
    const { request } = await requestLaunch(descriptor, options, context);
    const platform = await platformOf(request, context);
    if (!covered.includes(platformName(platform))) throw cannotProbe(agent, covered, platform);
    moves.push({ ...move, trial: { request, platform } });
  }
  return moves;
}

export async function adoptPins(moves: readonly Move[], caller: Context): Promise<void> {
  const context = { ...caller, offline: true };
  for (const { trial, selection } of moves) {
    if (trial) await prove(trial.request, await examine(trial.request, selection, trial.platform, context), context);
  }
  const entryOf = ({ agent, selection, descriptor }: Move): [string, PinEntry] => [
    agent.id,
    descriptor
      ? entryAfter(descriptor, { ...selection, pinnedBy: "operator" }, context)
      : { package: agent.package, pinned: selection },
  ];
  const changing = moves.filter(({ stored }) => stored);
  if (changing.length > 0) await commitPins(() => changing.map(entryOf), context);
  for (const { descriptor, selection, agent } of changing) {
    if (!descriptor || agent.previous === null) continue;
    await forgetOneOff(descriptor, selection, context);
    await tidy(descriptor, context);
  }
}

function cannotProbe({ id, version }: ImportedAgent, covered: readonly string[], platform: Platform): AgentError {
  const here = platformName(platform);
  return new AgentError({
    code: "PLATFORM_PACKAGE_MISSING",
    message: `The bundle moves ${id} to ${version}, which cannot be probed on ${here}: it is for ${covered.join(", ")}`,
    hint: `Export it with \`--platform ${here}\`, or import it with the \`--executor\` that it is for, or with \`--no-probe\``,
  });
}
