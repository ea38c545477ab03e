import { dirname } from "node:path";
import type { Context } from "../../../base/context.js";
import type { Platform } from "../../../base/platform.js";
import { layout } from "../confined/layout.js";
import type { AgentProcess, Cleanup, Executor, Target } from "../executor.js";
import { withoutRelocating } from "../image-variables.js";
import type { LaunchPlan } from "../plan.js";
import { startProcess } from "../process/start-process.js";
import type { ExecutorSettings } from "../settings.js";
import { addressingEnv, clientEnv, type EngineName, removalArguments } from "./client.js";
import { describeEngine } from "./engine.js";
import { findImage } from "./image.js";
import { DEFAULT_IMAGE } from "./image-name.js";
import { refuseUnenforceable } from "./limits.js";
import { type Place, surveyImage } from "./look-inside.js";
import { nativeFor } from "./native.js";
import { containerName, prepareRun } from "./run-arguments.js";

export type ContainerSettings = Pick<ExecutorSettings, "image">;

/** A container for each launch, through the `docker` command. */
export function docker(settings: ContainerSettings = {}): Executor {
  return container("docker", settings);
}

/** A container for each launch, through the `podman` command, rootless or not. */
export function podman(settings: ContainerSettings = {}): Executor {
  return container("podman", settings);
}

function container(command: EngineName, settings: ContainerSettings): Executor {
  return {
    name: command,
    settings,
    cleanup,

    async inspect(request, context): Promise<Target> {
      const engine = await describeEngine(command, context);
      refuseUnenforceable(engine, request.limits);
      const { id, name, cpu, env: own } = await findImage(command, settings.image ?? DEFAULT_IMAGE, context);
      const env = withoutRelocating(own, request.descriptor.env?.relocating);
      // From here on the image goes by its id, so the one that runs is the one that the tree was chosen for.
      const place: Place = { engine, image: { id, name } };
      const { system, node } = await surveyImage(place, context);
      const platform: Platform = { os: "linux", cpu, ...system };
      const { native, mount } = request.descriptor.native ? await nativeFor(request, place, platform, context) : {};
      return {
        kind: "confined",
        platform,
        node,
        runsHostPrograms: false,
        native,
        env: mount ? { ...env, PATH: `${dirname(native?.path ?? "")}:${env.PATH}` } : env,
        layout,
        mounts: mount && [mount],
        executorData: place,
      };
    },

    async start(plan, context): Promise<AgentProcess> {
      const argv = [command, ...(await prepareRun(plan, plan.executorData as Place, context))] as const;
      const request = { argv, env: clientEnv(context), cwd: "/", terminal: plan.terminal, runId: plan.id };
      return startProcess({ ...request, cleanup: cleanup(plan, context) }, context);
    },
  };
}

function cleanup(plan: LaunchPlan, context: Context): Cleanup {
  const { command, dialect } = (plan.executorData as Place).engine;
  return { argv: [command, ...removalArguments(dialect, containerName(plan))], env: addressingEnv(context) };
}
