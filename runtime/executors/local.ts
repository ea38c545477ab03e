import { findNative } from "../../agents/discovery/find-native.js";
import { AgentError } from "../../base/errors.js";
import { hostPlatform } from "../../base/platform.js";
import type { Executor, Target } from "./executor.js";
import { startProcess } from "./process/start-process.js";

const LIMIT_FLAGS = { memoryBytes: "--memory", cpus: "--cpus", pids: "--pids", network: "--network none" };

/** A plain child process. It separates the agent's state from the user's, and not its privileges. */
export function local(): Executor {
  return {
    name: "local",
    async inspect({ descriptor, limits, nativePath }, context): Promise<Target> {
      const asked = Object.entries(LIMIT_FLAGS).find(([limit]) => limits[limit as keyof typeof limits] !== undefined);
      if (asked) throw cannotEnforce(asked[1], "local");
      const native = descriptor.native && (await findNative(descriptor, context, nativePath));
      return { kind: "host", platform: hostPlatform(context), node: context.node, runsHostPrograms: true, native };
    },
    start: ({ argv, env, cwd, terminal, id }, context) =>
      startProcess({ argv, env, cwd, terminal, runId: id }, context),
  };
}

export function cannotEnforce(flag: string, executor: string): AgentError {
  const message = `The \`${executor}\` executor cannot enforce \`${flag}\``;
  return new AgentError({ code: "EXECUTOR_UNAVAILABLE", message, hint: "Add `--executor docker`, or drop the option" });
}
