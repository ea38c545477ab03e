export const executorNames = ["local", "sandbox", "docker", "podman", "ssh", "kubernetes"] as const;

export type ExecutorName = (typeof executorNames)[number];

/** The launch flags that configure an executor chosen by name. */
export interface ExecutorSettings {
  /** `docker`, `podman` and `kubernetes`. */
  readonly image?: string;
  /** `ssh`: a destination, as the user's own ssh understands it. */
  readonly host?: string;
  /** `kubernetes`: the kubeconfig context. */
  readonly context?: string;
  readonly namespace?: string;
  /** `kubernetes`: the path of a pod manifest to start from. */
  readonly podTemplate?: string;
  /** `kubernetes`: a persistent volume claim for homes and trees. */
  readonly volumeClaim?: string;
}
