import type { AgentReference } from "../agents/lookup.js";
import type { CallOptions } from "../base/context.js";
import type { ProbeOptions, ProbeResult } from "../runtime/acp/probe.js";
import type { PromptOptions, PromptResult } from "../runtime/acp/prompt.js";
import type { ShownPlan } from "../runtime/launch/show-plan.js";
import type { AgentExit } from "../runtime/launch/supervisor.js";
import { type LaunchedAgent, launch } from "../runtime/launch.js";
import type { LaunchOptions } from "../runtime/launch-options.js";
import type { RunningAgent } from "../runtime/running/control.js";
import type { TuiOptions } from "../runtime/terminal.js";
import type { Call } from "./call.js";

export type {
  AgentExit,
  LaunchedAgent,
  ProbeOptions,
  ProbeResult,
  PromptOptions,
  PromptResult,
  RunningAgent,
  ShownPlan,
  TuiOptions,
};

export interface LaunchingApi {
  /** Starts the agent, installing it first if need be. The signal also stops it once it runs. */
  launch(agent: AgentReference, options?: LaunchOptions): Promise<LaunchedAgent>;
  /** What `launch` would do, secrets masked. It installs if need be, and starts nothing. */
  plan(agent: AgentReference, options?: LaunchOptions): Promise<ShownPlan>;
  probe(agent: AgentReference, options?: ProbeOptions): Promise<ProbeResult>;
  prompt(agent: AgentReference, text: string, options?: PromptOptions): Promise<PromptResult>;
  /** The agent's own terminal UI, on this process's stdio. */
  tui(agent: AgentReference, options?: TuiOptions): Promise<AgentExit>;
  /** The agent's own login, on this process's stdio. */
  login(agent: AgentReference, options?: LaunchOptions): Promise<AgentExit>;
  /** The agents that any process has running, on every executor. */
  ps(options?: CallOptions): Promise<RunningAgent[]>;
  /** Ends a run by its id, the start of its id, or its agent if that has only one. */
  stop(run: string, options?: CallOptions): Promise<RunningAgent>;
}

export function launchingApi(call: Call): LaunchingApi {
  return {
    launch: (agent, options = {}) => call(options, (context) => launch(agent, options, context)),
    plan: (agent, options = {}) =>
      call(options, async (context) =>
        (await import("../runtime/launch/show-plan.js")).showPlan(agent, options, context),
      ),
    probe: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/acp/probe.js")).probe(agent, options, context)),
    prompt: (agent, text, options = {}) =>
      call(options, async (context) =>
        (await import("../runtime/acp/prompt.js")).prompt(agent, text, options, context),
      ),
    tui: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/terminal.js")).tui(agent, options, context)),
    login: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/terminal.js")).login(agent, options, context)),
    ps: (options = {}) =>
      call(options, async (context) => (await import("../runtime/running/control.js")).listRunning(context)),
    stop: (run, options = {}) =>
      call(options, async (context) => (await import("../runtime/running/control.js")).stopRunning(run, context)),
  };
}
