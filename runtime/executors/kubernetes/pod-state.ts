interface ContainerState {
  readonly running?: object;
  readonly waiting?: Cause;
  readonly terminated?: Cause & { readonly exitCode: number };
}

interface Cause {
  readonly reason?: string;
  readonly message?: string;
}

type Statuses = readonly { readonly name: string; readonly state?: ContainerState }[];

export interface Pod {
  readonly metadata: { readonly deletionTimestamp?: string };
  readonly status?: Cause & {
    readonly phase?: string;
    readonly conditions?: readonly (Cause & { readonly type: string; readonly status: string })[];
    readonly initContainerStatuses?: Statuses;
    readonly containerStatuses?: Statuses;
  };
}

export interface PodState {
  readonly phase: "running" | "waiting" | "failed";
  readonly reason?: string;
}

/** Waiting mends none of these. Lack of room is not among them, since an autoscaler may add a node. */
const HOPELESS =
  /ErrImage|ImagePullBackOff|InvalidImageName|ContainerError|ConfigError|persistentvolumeclaim .* not found/;

/** Where the agent's container stands, and why. */
export function podState(pod: Pod | undefined, container: string): PodState {
  if (!pod || pod.metadata.deletionTimestamp) return { phase: "failed", reason: "the pod was deleted" };
  const { phase, conditions = [], initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const own = containerStatuses.find(({ name }) => name === container)?.state;
  if (own?.running) return { phase: "running" };

  const failedInit = initContainerStatuses.find(({ state }) => state?.terminated?.exitCode);
  const ended = own?.terminated ?? (phase === "Failed" ? failedInit?.state?.terminated : undefined);
  if (ended) {
    const name = own?.terminated ? container : failedInit?.name;
    return { phase: "failed", reason: `the container \`${name}\` ended with ${ended.exitCode} (${describe(ended)})` };
  }
  if (phase === "Failed") return { phase: "failed", reason: describe(pod.status) };

  const unscheduled = conditions.find(({ type, status }) => type === "PodScheduled" && status === "False");
  const causes = [unscheduled, ...initContainerStatuses.map(({ state }) => state?.waiting), own?.waiting];
  const reason = causes.filter((cause) => cause?.message).map(describe)[0];
  return { phase: HOPELESS.test(reason ?? "") ? "failed" : "waiting", reason };
}

function describe({ reason, message }: Cause = {}): string {
  return [reason, message].filter(Boolean).join(": ");
}
