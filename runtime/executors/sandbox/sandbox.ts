import { findNative } from "../../../agents/discovery/find-native.js";
import { AgentError } from "../../../base/errors.js";
import { hostPlatform } from "../../../base/platform.js";
import { layout } from "../confined/layout.js";
import { realProgram } from "../confined/real-program.js";
import type { AgentProcess, Executor, Target } from "../executor.js";
import type { Limits } from "../plan.js";
import { startProcess } from "../process/start-process.js";
import { prepareSandbox } from "./arguments.js";
import { type Bubblewrap, findBubblewrap } from "./bubblewrap.js";

/** A bubblewrap sandbox: the caller's tools read-only, the workspace writable, and nothing else of the machine's files. */
export function sandbox(): Executor {
  return {
    name: "sandbox",

    async inspect({ descriptor, limits, nativePath }, context): Promise<Target> {
      refuseResourceLimits(limits);
      const executorData = await findBubblewrap(context);
      const place = { platform: hostPlatform(context), node: context.node, layout, executorData };
      const target: Target = { kind: "confined", runsHostPrograms: true, ...place };
      if (!descriptor.native) return target;
      const { path, version } = await findNative(descriptor, context, nativePath);
      const { file, needs } = realProgram(descriptor, path);
      const mounts = [{ source: needs, target: needs, writable: false, role: "program" } as const];
      return { ...target, native: { path: file, version }, mounts };
    },

    async start(plan, context): Promise<AgentProcess> {
      const bubblewrap = plan.executorData as Bubblewrap;
      const argv = [bubblewrap.path, ...prepareSandbox(plan, bubblewrap, context)] as const;
      return startProcess(
        { argv, env: {}, cwd: "/", terminal: plan.terminal, runId: plan.id, shielded: true },
        context,
      );
    },
  };
}

function refuseResourceLimits({ memoryBytes, cpus, pids }: Limits): void {
  if ((memoryBytes ?? cpus ?? pids) === undefined) return;
  throw new AgentError({
    code: "EXECUTOR_UNAVAILABLE",
    message: "The `sandbox` executor cannot limit memory, CPUs or processes",
    hint: "Use `--executor docker` or `--executor podman`, or leave the limit out",
  });
}
