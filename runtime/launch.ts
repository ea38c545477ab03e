import type { Readable, Writable } from "node:stream";
import { type AgentReference, findAgent } from "../agents/lookup.js";
import type { Context } from "../base/context.js";
import { loadDefaults } from "./config/defaults.js";
import { refuseStraySettings } from "./executors/choose.js";
import type { LaunchRequest } from "./launch/resolve.js";
import { startAttempt } from "./launch/start.js";
import { type AgentExit, Supervisor } from "./launch/supervisor.js";
import type { LaunchOptions } from "./launch-options.js";

/** A running agent. Write ACP to `stdin` and read it from `stdout`. */
export interface LaunchedAgent extends AsyncDisposable {
  /** As `ps` shows it. */
  readonly id: string;
  /** The working directory as the agent sees it, for `session/new`. */
  readonly cwd: string;
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** The agent's stderr and stray output, secrets masked. It need not be read. */
  readonly stderr: Readable;
  /** Settles once nothing of the launch is left. Never rejects. */
  readonly exited: Promise<AgentExit>;
  /** Closes stdin, waits, then ends every descendant. */
  stop(): Promise<AgentExit>;
}

/** Looks the agent up, and fills in the config file's defaults. */
export async function requestLaunch<Options extends LaunchOptions>(
  agent: AgentReference,
  given: Options,
  caller: Context,
): Promise<{ request: LaunchRequest & { options: Options }; context: Context }> {
  const { descriptor, version = given.version } = await findAgent(agent, caller);
  const options = (await loadDefaults(caller))(descriptor, { ...given, version });
  refuseStraySettings(given, options.executor);
  return { request: { descriptor, options }, context: { ...caller, offline: options.offline } };
}

export async function supervise(request: LaunchRequest, context: Context): Promise<Supervisor> {
  const attempt = await startAttempt(request, context);
  const supervisor = new Supervisor(attempt, context);
  try {
    await attempt.ready;
  } catch (error) {
    supervisor.stop();
    await supervisor.exited;
    throw error;
  }
  return supervisor;
}

export async function launch(agent: AgentReference, options: LaunchOptions, caller: Context): Promise<LaunchedAgent> {
  const { request, context } = await requestLaunch(agent, options, { ...caller, hurried: true });
  const supervisor = await supervise(request, context);
  const { relay, diagnostics, exited } = supervisor;
  const stop = (): Promise<AgentExit> => {
    supervisor.stop();
    return exited;
  };
  return {
    get id(): string {
      return supervisor.planned.plan.id;
    },
    cwd: supervisor.planned.plan.cwd,
    stdin: relay.stdin,
    stdout: relay.stdout,
    stderr: diagnostics.stream,
    exited,
    stop,
    [Symbol.asyncDispose]: async (): Promise<void> => {
      await stop();
    },
  };
}
