import { AgentError } from "../../../base/errors.js";
import type { Limits } from "../plan.js";
import type { Engine } from "./engine.js";

/** Room for a build, yet a runaway agent leaves a large machine usable. */
const DEFAULTS = { memoryBytes: 8 * 2 ** 30, cpus: 4, pids: 4096 };

const WORDS = { memoryBytes: "memory", cpus: "CPU", pids: "process" } as const;

/** The engine's options for what was asked, and for those defaults that it can enforce. */
export function limitOptions(engine: Engine, asked: Limits): string[] {
  refuseUnenforceable(engine, asked);
  const memory = Math.floor(asked.memoryBytes ?? Math.min(DEFAULTS.memoryBytes, engine.memoryBytes * 0.75));
  // Docker refuses more CPUs than it has.
  const cpus = Math.min(asked.cpus ?? DEFAULTS.cpus, engine.cpus);
  return [
    // Swap would double the limit.
    ...(engine.enforces.memoryBytes ? [`--memory=${memory}`, `--memory-swap=${memory}`] : []),
    ...(engine.enforces.cpus ? [`--cpus=${cpus}`] : []),
    ...(engine.enforces.pids ? [`--pids-limit=${asked.pids ?? DEFAULTS.pids}`] : []),
    ...(asked.network === "none" ? ["--network=none"] : []),
  ];
}

/** Engines only warn of a limit that they cannot enforce, and run without it. */
export function refuseUnenforceable({ command, rootless, enforces }: Engine, asked: Limits): void {
  for (const limit of ["memoryBytes", "cpus", "pids"] as const) {
    if (asked[limit] === undefined || enforces[limit]) continue;
    throw new AgentError({
      code: "EXECUTOR_UNAVAILABLE",
      message: `This ${rootless ? "rootless " : ""}${command} cannot enforce a ${WORDS[limit]} limit, for want of that cgroup controller`,
      hint: "Leave the limit out, or use cgroup v2 with the controller delegated to your user",
    });
  }
}
