import { findNative } from "../../agents/discovery/find-native.js";
import { hostPlatform } from "../../base/platform.js";
import type { Executor, Target } from "./executor.js";
import { startProcess } from "./process/start-process.js";
import { refuseLimits } from "./refusals.js";

/** A plain child process. It separates the agent's state from the user's, and not its privileges. */
export function local(): Executor {
  return {
    name: "local",
    async inspect({ descriptor, limits, nativePath }, context): Promise<Target> {
      refuseLimits("local", limits, []);
      const native = descriptor.native && (await findNative(descriptor, context, nativePath));
      return { kind: "host", platform: hostPlatform(context), node: context.node, runsHostPrograms: true, native };
    },
    start: ({ argv, env, cwd, terminal, id }, context) =>
      startProcess({ argv, env, cwd, terminal, runId: id }, context),
  };
}
