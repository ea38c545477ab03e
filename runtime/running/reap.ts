import { type Context, warn } from "../../base/context.js";
import { messageOf } from "../../base/errors.js";
import { Descendants } from "../executors/process/descendants.js";
import { runCleanup } from "../executors/process/start-process.js";
import { releaseHome } from "../home/prepare.js";
import { type RunRecord, removeRun } from "./records.js";

/** Ends and removes all that a launch has left, without its launcher's help. */
export async function reap(record: RunRecord, context: Context): Promise<void> {
  try {
    await Promise.all([
      new Descendants(record.id, context.os).end(),
      record.cleanup && runCleanup(record.cleanup, context),
    ]);
    if (!record.remote) releaseHome(record.home);
    removeRun(record.id, context);
  } catch (error) {
    warn(context, `Cannot clean up after run ${record.id} of ${record.agent}: ${messageOf(error)}`);
  }
}
