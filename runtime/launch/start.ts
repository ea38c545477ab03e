import { existsSync } from "node:fs";
import type { Context } from "../../base/context.js";
import { AgentError, hasCode } from "../../base/errors.js";
import type { AgentProcess } from "../executors/executor.js";
import { prepareHome, releaseHome } from "../home/prepare.js";
import { thisLauncher } from "../running/launcher.js";
import { removeRun, writeRun } from "../running/records.js";
import { type PlannedLaunch, planLaunch } from "./plan-launch.js";
import type { LaunchRequest } from "./resolve.js";

/** One process of a launch. A repair starts a second. */
export interface Attempt {
  readonly planned: PlannedLaunch;
  readonly process: AgentProcess;
  /** Stops the process, then removes its temp folder and its record. */
  finish(): Promise<void>;
}

/** Plans and starts, and does both once more if what the plan rested on has changed meanwhile. */
export async function startAttempt(request: LaunchRequest, context: Context): Promise<Attempt> {
  try {
    return await start(await planLaunch(request, context), context);
  } catch (error) {
    const elsewhere = request.options.executor !== undefined && request.options.executor !== "local";
    const stale =
      (error instanceof AgentError && error.details?.staleTarget) || (elsewhere && hasCode(error, "NODE_TOO_OLD"));
    if (!stale || request.fresh) throw error;
    return startAttempt({ ...request, fresh: true }, context);
  }
}

async function start(planned: PlannedLaunch, context: Context): Promise<Attempt> {
  const { plan, executor, target, tree } = planned;
  const { id, agent, cwd, home } = plan;
  const remote = target.kind === "remote";
  const release = (): void => {
    if (!remote) releaseHome(home);
    removeRun(id, context);
  };
  context.signal?.throwIfAborted();
  // The record comes first, so that the next command can clean up wherever we are killed.
  writeRun(
    {
      id,
      agent,
      version: tree?.spec.version,
      executor: executor.name,
      cwd,
      startedAt: new Date().toISOString(),
      home: { name: home.name, kind: home.kind, path: home.path, temp: home.temp },
      remote,
      trees: tree ? [tree.path] : [],
      launcher: thisLauncher(),
      cleanup: executor.cleanup?.(plan, context),
    },
    context,
  );
  try {
    if (tree && !existsSync(tree.path)) throw pruned(tree.path);
    if (!remote) await prepareHome(home);
    context.onProgress?.({ type: "started", id, terminal: plan.terminal });
    const process = await executor.start(plan, context);
    return { planned, process, finish: () => process.stop().finally(release) };
  } catch (error) {
    release();
    throw error;
  }
}

function pruned(path: string): AgentError {
  const details = { staleTarget: true };
  return new AgentError({
    code: "TREE_DAMAGED",
    message: `${path} was pruned during the launch`,
    hint: "Try again",
    details,
  });
}
