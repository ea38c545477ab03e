import { AgentError } from "../../base/errors.js";
import type { Limits } from "./plan.js";

const flags = { memoryBytes: "--memory", cpus: "--cpus", pids: "--pids", network: "--network none" } as const;

export function cannotEnforce(executor: string, flag: string): AgentError {
  const message = `The \`${executor}\` executor cannot enforce \`${flag}\``;
  const hint = "Use `--executor docker`, or drop the option";
  return new AgentError({ code: "EXECUTOR_UNAVAILABLE", message, hint });
}

export function refuseLimits(executor: string, limits: Limits, enforced: readonly (keyof Limits)[]): void {
  for (const [limit, flag] of Object.entries(flags) as [keyof Limits, string][]) {
    if (limits[limit] !== undefined && !enforced.includes(limit)) throw cannotEnforce(executor, flag);
  }
}
