import { existsSync } from "node:fs";
import type { Context } from "../../base/context.js";
import { AgentError, hasCode } from "../../base/errors.js";
import type { AgentProcess } from "../executors/executor.js";
import { prepareHome, releaseHome, writeTempFiles } from "../home/prepare.js";
import { thisLauncher } from "../running/launcher.js";
import { noteLeader, type RunRecord, removeRun, writeRun } from "../running/records.js";
import { type PlannedLaunch, planLaunch } from "./plan-launch.js";
import type { LaunchRequest } from "./resolve.js";

/** One process of a launch. A repair starts a second. */
export interface Attempt {
  readonly planned: PlannedLaunch;
  readonly process: AgentProcess;
  /** The agent may be sent work. Its pipes must be read before this, or a quick exit would lose its output. */
  readonly ready: Promise<void>;
  /** Stops the process, then removes its temp folder and its record. */
  finish(): Promise<void>;
}

/** Plans and starts, and does both once more if what the plan rested on has changed meanwhile. */
export async function startAttempt(request: LaunchRequest, context: Context): Promise<Attempt> {
  let planned: PlannedLaunch | undefined;
  try {
    planned = await planLaunch(request, context);
    return await start(planned, context);
  } catch (error) {
    if (request.fresh || !(await isWorthRetrying(error, request, planned, context))) throw error;
    return startAttempt({ ...request, fresh: true }, context);
  }
}

async function isWorthRetrying(
  error: unknown,
  { options }: LaunchRequest,
  planned: PlannedLaunch | undefined,
  context: Context,
): Promise<boolean> {
  if (!(error instanceof AgentError)) return false;
  if (error.details?.staleTarget) return true;
  // A remote target checks the tree on arrival, and so finds damage that our cheap check has missed.
  if (error.code === "TREE_DAMAGED" && planned?.tree)
    return (await import("./heal.js")).healTree(planned.tree, context);
  const mayRemember = options.executor !== undefined && options.executor !== "local";
  return mayRemember && hasCode(error, "NODE_TOO_OLD", "NATIVE_CLI_TOO_OLD", "NATIVE_CLI_UNTESTED");
}

async function start(planned: PlannedLaunch, context: Context): Promise<Attempt> {
  const { plan, executor, target, tree, trees } = planned;
  const { id, agent, cwd, home } = plan;
  const remote = target.kind === "remote";

  context.signal?.throwIfAborted();
  const record: RunRecord = {
    id,
    agent,
    version: tree?.spec.version,
    executor: executor.name,
    cwd,
    startedAt: new Date().toISOString(),
    home: { name: home.name, kind: home.kind, path: home.path, temp: home.temp },
    remote,
    trees: trees.map(({ path }) => path),
    launcher: thisLauncher(),
    cleanup: executor.cleanup?.(plan, context),
  };
  // The record comes first, so that the next command can clean up wherever we are killed.
  writeRun(record, context);
  let process: AgentProcess | undefined;
  const finish = async (): Promise<void> => {
    try {
      await process?.stop();
    } finally {
      if (!remote) releaseHome(home);
      removeRun(id, context);
    }
  };
  try {
    for (const { path } of trees) if (!existsSync(path)) throw pruned(path);
    if (!remote) await prepareHome(home);
    context.onProgress?.({ type: "started", id, terminal: plan.terminal });
    process = await executor.start(plan, context);
    noteLeader(record, process.pid, context);
    const ready = planned.lateFiles().then((files) => writeTempFiles(home.temp, files));
    const settled = ready.catch(() => {});
    return { planned, process, ready, finish: () => settled.then(finish) };
  } catch (error) {
    await finish();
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
