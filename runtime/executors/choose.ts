import { AgentError } from "../../base/errors.js";
import type { LaunchSettings } from "../launch-options.js";
import type { Executor } from "./executor.js";
import { local } from "./local.js";
import type { Limits } from "./plan.js";
import { type ExecutorName, type ExecutorSettings, executorNames } from "./settings.js";

const SETTING_OWNERS: Readonly<Record<keyof ExecutorSettings, readonly ExecutorName[]>> = {
  image: ["docker", "podman", "kubernetes"],
  host: ["ssh"],
  context: ["kubernetes"],
  namespace: ["kubernetes"],
  podTemplate: ["kubernetes"],
  volumeClaim: ["kubernetes"],
};

export async function chooseExecutor(settings: LaunchSettings): Promise<Executor> {
  const { executor = "local", image, host = "", context, namespace, podTemplate, volumeClaim } = settings;
  if (typeof executor !== "string") return executor;
  if (executor === "local") return local();
  if (executor === "sandbox") return (await import("./sandbox/sandbox.js")).sandbox();
  if (executor === "docker" || executor === "podman")
    return (await import("./container/container.js"))[executor]({ image });
  if (executor === "ssh") return (await import("./ssh/ssh.js")).ssh({ host });
  if (executor === "kubernetes")
    return (await import("./kubernetes/kubernetes.js")).kubernetes({
      image,
      context,
      namespace,
      podTemplate,
      volumeClaim,
    });
  throw new AgentError({
    code: "USAGE",
    message: `No executor is named \`${executor}\``,
    hint: `Use one of: ${executorNames.join(", ")}`,
  });
}

/** `--image` without `--executor docker` must not run on the host. The config file's defaults may serve any executor. */
export function refuseStraySettings(given: LaunchSettings, executor: LaunchSettings["executor"] = "local"): void {
  if (typeof executor !== "string") return;
  for (const [setting, owners] of Object.entries(SETTING_OWNERS)) {
    if (given[setting as keyof ExecutorSettings] === undefined || owners.includes(executor)) continue;
    const flag = `--${setting.replace(/[A-Z]/, "-$&").toLowerCase()}`;
    const message = `\`${flag}\` means nothing to the \`${executor}\` executor`;
    throw new AgentError({ code: "USAGE", message, hint: `Add \`--executor ${owners[0]}\`, or drop \`${flag}\`` });
  }
}

export function limitsOf({ memory, cpus, pids, network }: LaunchSettings): Limits {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([kmgt]?)i?b?$/.exec(`${memory}`.trim().toLowerCase()) ?? [];
  const memoryBytes =
    memory === undefined ? undefined : Math.round(Number(amount) * 1024 ** " kmgt".indexOf(unit || " "));
  const checks = [
    // A bare `4` or `512` would be bytes, which nobody means.
    ["memory", memoryBytes, (bytes: number) => bytes >= 2 ** 20, "a size with its unit, such as 512m or 4g"],
    ["cpus", cpus, Number.isFinite, "a number such as 1.5"],
    ["pids", pids, Number.isSafeInteger, "a whole number such as 1024"],
  ] as const;
  for (const [flag, value, isValid, expected] of checks) {
    if (value === undefined || (isValid(value) && value > 0)) continue;
    throw new AgentError({ code: "USAGE", message: `\`--${flag}\` is not valid`, hint: `Give it ${expected}` });
  }
  return { memoryBytes, cpus, pids, network: network === "none" ? network : undefined };
}
