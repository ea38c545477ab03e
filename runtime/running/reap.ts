import { type Context, warn } from "../../base/context.js";
import { messageOf } from "../../base/errors.js";
import { Descendants } from "../executors/process/descendants.js";
import { processTable } from "../executors/process/process-table.js";
import { runCleanup } from "../executors/process/start-process.js";
import { releaseHome } from "../home/prepare.js";
import { thisLauncher } from "./launcher.js";
import { aliveUntil, type RunRecord, removeRun } from "./records.js";

/** Linux counts start times in hundredths of a second. */
const TICK_MS = 10;

/** Ends and removes all that a launch has left, without its launcher's help. */
export async function reap(record: RunRecord, context: Context): Promise<void> {
  try {
    await Promise.all([
      new Descendants(record.id, context.os, leaderOf(record, context)).end(),
      record.cleanup && runCleanup(record.cleanup, context),
    ]);
    if (!record.remote) releaseHome(record.home);
    removeRun(record.id, context);
  } catch (error) {
    warn(context, `Cannot clean up after run ${record.id} of ${record.agent}: ${messageOf(error)}`);
  }
}

/**
 * The agent's session, if it is still the same one. Its number is given out again once it is empty, so one of its
 * processes must date from the launcher's lifetime.
 */
function leaderOf(record: RunRecord, context: Context): number | undefined {
  const { leader, launcher, startedAt } = record;
  const { machine, boot } = thisLauncher();
  if (!leader?.started || launcher.machine !== machine || launcher.boot !== boot) return undefined;
  const latestTick = Number(leader.started) + (aliveUntil(record.id, context) - Date.parse(startedAt)) / TICK_MS;
  const isOurs = processTable(context.os).some(
    (entry) => entry.leader === leader.pid && Number(entry.started) <= latestTick,
  );
  return isOurs ? leader.pid : undefined;
}
