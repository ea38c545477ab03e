import { AgentError } from "../../../base/errors.js";
import { IMAGE_NAME } from "../container/image-name.js";
import type { Executor } from "../executor.js";
import type { ExecutorSettings } from "../settings.js";
import { deletePods, type PodData } from "./cleanup.js";

export interface KubernetesSettings extends Omit<ExecutorSettings, "host"> {
  /** How long a pod may take to be scheduled, pulled and started. The default is 300. */
  readonly startTimeoutSeconds?: number;
}

const NAMESPACE = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const OBJECT_NAME = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

/** One pod for each launch, made and entered with the user's own kubectl. Its image needs Node and `sh`. */
export function kubernetes({ startTimeoutSeconds, ...given }: KubernetesSettings = {}): Executor {
  const flags = {
    image: checked("--image", given.image, IMAGE_NAME),
    context: checked("--context", given.context, /^\P{Cc}+$/u),
    namespace: checked("--namespace", given.namespace, NAMESPACE),
    volumeClaim: checked("--volume-claim", given.volumeClaim, OBJECT_NAME),
    podTemplate: given.podTemplate,
  };
  const settings = { ...flags, startTimeoutSeconds };
  return {
    name: "kubernetes",
    settings: Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined)),
    inspect: async (request, context) => (await import("./pods.js")).inspectImage(settings, request, context),
    cleanup: ({ id, executorData }, context) => deletePods(id, (executorData as PodData).scope, context),
    start: async (plan, context) => (await import("./pods.js")).startInPod(settings, plan, context),
  };
}

function checked(flag: string, given: string | undefined, pattern: RegExp): string | undefined {
  const value = given?.trim();
  if (value === undefined || pattern.test(value)) return value;
  const message = `${JSON.stringify(value)} is not a name that Kubernetes accepts for \`${flag}\``;
  throw new AgentError({ code: "USAGE", message, hint: `Correct \`${flag}\`` });
}
