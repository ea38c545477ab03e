import { type Context, warn } from "../../base/context.js";
import { messageOf } from "../../base/errors.js";
import { Descendants } from "../executors/process/descendants.js";
import { linuxProcess } from "../executors/process/process-table.js";
import { runCleanup } from "../executors/process/start-process.js";
import { releaseHome } from "../home/prepare.js";
import { thisLauncher } from "./launcher.js";
import { type RunRecord, removeRun } from "./records.js";

/** Ends and removes all that a launch has left, without its launcher's help. */
export async function reap(record: RunRecord, context: Context): Promise<void> {
  try {
    await Promise.all([
      new Descendants(record.id, context.os, leaderOf(record)).end(),
      record.cleanup && runCleanup(record.cleanup, context),
    ]);
    if (!record.remote) releaseHome(record.home);
    removeRun(record.id, context);
  } catch (error) {
    warn(context, `Cannot clean up after run ${record.id} of ${record.agent}: ${messageOf(error)}`);
  }
}

/** A session's number is not given out again while any process is in it, but its leader's may be once all are gone. */
function leaderOf({ leader, launcher }: RunRecord): number | undefined {
  const { machine, boot } = thisLauncher();
  if (!leader?.started || launcher.machine !== machine || launcher.boot !== boot) return undefined;
  return linuxProcess(leader.pid)?.started === leader.started ? leader.pid : undefined;
}
