import { executablesNamed, pathFolders } from "../../agents/discovery/search.js";
import { forget } from "../../base/cached.js";
import type { Context } from "../../base/context.js";
import { withDeadline } from "../../base/deadline.js";
import type { EngineName } from "../../runtime/executors/container/client.js";
import { describeEngine } from "../../runtime/executors/container/engine.js";
import { kubectl, resolveScope } from "../../runtime/executors/kubernetes/kubectl.js";
import { findBubblewrap } from "../../runtime/executors/sandbox/bubblewrap.js";
import { type ExecutorName, type ExecutorSettings, executorNames } from "../../runtime/executors/settings.js";
import { ssh } from "../../runtime/executors/ssh/ssh.js";
import type { LaunchSettings } from "../../runtime/launch-options.js";
import { attempt, type Finding, ok, problem } from "./finding.js";

const ENGINE_SECONDS = 20;

interface Check {
  readonly program: string;
  readonly hint: string;
  /** Pulls no image, starts no pod, and reaches only a host or cluster that the settings name. */
  readonly tryOut: (settings: ExecutorSettings, context: Context) => Promise<string>;
}

const checks: Readonly<Record<Exclude<ExecutorName, "local">, Check>> = {
  sandbox: {
    program: "bwrap",
    hint: "On Linux, install the package `bubblewrap`",
    tryOut: async (_, context) => `${(await findBubblewrap(context)).path} works`,
  },
  docker: { program: "docker", hint: "Install Docker", tryOut: (_, context) => tryEngine("docker", context) },
  podman: { program: "podman", hint: "Install Podman", tryOut: (_, context) => tryEngine("podman", context) },
  ssh: { program: "ssh", hint: "Install an OpenSSH client", tryOut: tryHost },
  kubernetes: { program: "kubectl", hint: "Install kubectl", tryOut: tryCluster },
};

/** `uses` are the settings of all launches. A fault is an error only in an executor that one of them selects. */
export async function checkExecutors(uses: readonly LaunchSettings[], context: Context): Promise<Finding[]> {
  const all = executorNames.map(async (name): Promise<Finding[]> => {
    const topic = { area: "executors", subject: name } as const;
    if (name === "local") return [ok(topic, "Always there")];
    const { program, hint, tryOut } = checks[name];
    const selected = uses.filter(({ executor }) => executor === name);
    if (executablesNamed(program, pathFolders(context), context).length === 0) {
      const missing = { code: "EXECUTOR_UNAVAILABLE", message: `There is no \`${program}\` on PATH`, hint } as const;
      return [problem(topic, selected.length > 0 ? "error" : "absent", missing)];
    }
    const placeOf = ({ host, context, namespace }: ExecutorSettings): string =>
      name === "ssh" ? `${host}` : name === "kubernetes" ? `${context} ${namespace}` : "";
    const places = new Map((selected.length > 0 ? selected : [{}]).map((use) => [placeOf(use), use]));
    const level = selected.length > 0 ? "error" : "warning";
    const tried = [...places.values()].map((use) =>
      attempt(topic, async () => [ok(topic, await tryOut(use, context))], level),
    );
    return (await Promise.all(tried)).flat();
  });
  return (await Promise.all(all)).flat();
}

async function tryEngine(name: EngineName, context: Context): Promise<string> {
  forget(`engine ${name}`, context);
  const limit = { seconds: ENGINE_SECONDS, who: `\`${name} info\``, code: "EXECUTOR_UNAVAILABLE" } as const;
  const { rootless, enforces } = await withDeadline(limit, context, (bounded) => describeEngine(name, bounded));
  const limits = Object.values(enforces).every(Boolean) ? "" : ", and cannot enforce every limit";
  return `The engine answers${rootless ? ", is rootless" : ""}${limits}`;
}

async function tryHost({ host }: ExecutorSettings, context: Context): Promise<string> {
  if (!host || context.offline) return "`ssh` is there; `--host <destination>` tries a host";
  const request = { descriptor: { id: "doctor", name: "The check" }, limits: {}, fresh: true };
  const { node } = await ssh({ host }).inspect(request, context);
  return `${host} answers, with Node ${node?.version}`;
}

async function tryCluster(settings: ExecutorSettings, context: Context): Promise<string> {
  if (!settings.context || context.offline) return "`kubectl` is there; `--context <name>` tries a cluster";
  const { scope } = await resolveScope(settings, context);
  await kubectl(scope, ["auth", "can-i", "create", "pods", `--request-timeout=${ENGINE_SECONDS}s`], context);
  return `${settings.context} answers, and you may create pods`;
}
