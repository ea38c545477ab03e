import { type Context, warn } from "../../../base/context.js";
import { randomId } from "../../../base/files.js";
import { shortHash } from "../../../base/short-hash.js";
import { thisLauncher } from "../../running/launcher.js";
import { removeRun, writeRun } from "../../running/records.js";
import type { AgentProcess, Target, TargetRequest } from "../executor.js";
import type { LaunchPlan } from "../plan.js";
import { refuseLimits } from "../refusals.js";
import { inspectRemotely, type Place } from "../remote/inspect.js";
import { startRemotely } from "../remote/start.js";
import { deletePods, type PodData } from "./cleanup.js";
import { kubectl, resolveScope } from "./kubectl.js";
import type { KubernetesSettings } from "./kubernetes.js";
import { imageOf, MANAGED, podFolders } from "./manifest.js";
import { PodRoute } from "./pod-route.js";
import type { PodTemplate } from "./template.js";

export async function inspectImage(
  settings: KubernetesSettings,
  request: TargetRequest,
  context: Context,
): Promise<Target> {
  // Process limits belong to the node, and whether a network policy has any effect cannot be told from outside.
  refuseLimits("kubernetes", request.limits, ["memoryBytes", "cpus"]);
  const template = await templateOf(settings, context);
  const namespace = settings.namespace ?? template.metadata?.namespace;
  const { scope, server } = await resolveScope({ ...settings, namespace }, context);
  const image = imageOf(template, settings.image);
  const pod = { runId: randomId(), template, image, limits: request.limits };
  const place: Place = {
    key: `kubernetes ${server} ${image} ${shortHash(JSON.stringify(template))}`,
    site: { kind: "container", folders: podFolders(template) },
    route(): PodRoute {
      recordInspection(pod.runId, request.descriptor.id, scope, context);
      return new PodRoute(pod, scope, context, settings.startTimeoutSeconds);
    },
    nativeHint: (command) => `Build an image that has \`${command}\` on its PATH, and name it with \`--image\``,
  };
  const target = await inspectRemotely(place, request, context).finally(() => removeRun(pod.runId, context));
  if (!target.remembered) await deleteFinishedPods(scope, context);
  const env = { ...target.env, ...request.descriptor.env?.confined };
  return { ...target, env, executorData: { ...target.executorData, scope } satisfies PodData };
}

export async function startInPod(
  settings: KubernetesSettings,
  plan: LaunchPlan,
  context: Context,
): Promise<AgentProcess> {
  const { image, volumeClaim, startTimeoutSeconds } = settings;
  const { scope, facts } = plan.executorData as PodData;
  const home = plan.home.kind === "named" ? plan.home.path : undefined;
  const pod = {
    runId: plan.id,
    template: await templateOf(settings, context),
    image,
    limits: plan.limits,
    cpu: facts.platform.cpu,
    claim: volumeClaim ? { name: volumeClaim, home } : undefined,
  };
  const agent = await startRemotely(new PodRoute(pod, scope, context, startTimeoutSeconds), plan, context);
  if (home && !volumeClaim) {
    warn(context, "Without `--volume-claim`, logins, sessions and the files in /workspace are lost when the pod ends");
  }
  return agent;
}

async function templateOf({ podTemplate }: KubernetesSettings, context: Context): Promise<PodTemplate> {
  return podTemplate === undefined ? {} : (await import("./template.js")).readTemplate(podTemplate, context);
}

/** A first pull can take minutes, and is just when a client runs out of patience and kills the launcher. */
function recordInspection(id: string, agent: string, scope: readonly string[], context: Context): void {
  const home = { name: "(inspecting the image)", kind: "temporary", path: "", temp: "" } as const;
  const run = { id, agent, executor: "kubernetes", cwd: "/", home, remote: true, trees: [] };
  const cleanup = deletePods(id, scope, context);
  writeRun({ ...run, startedAt: new Date().toISOString(), launcher: thisLauncher(), cleanup }, context);
}

/** The pods of launchers whose machines have gone, as in CI, end by themselves. Nobody else would remove them. */
async function deleteFinishedPods(scope: readonly string[], context: Context): Promise<void> {
  const ours = `--selector=${MANAGED.label}=${MANAGED.value}`;
  const args = ["delete", "pods", ours, "--field-selector=status.phase=Succeeded", "--wait=false"];
  await kubectl(scope, args, context).catch(() => {});
}
