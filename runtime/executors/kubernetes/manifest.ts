import { posix } from "node:path";
import { DEFAULT_IMAGE } from "../container/image-name.js";
import type { Limits } from "../plan.js";
import type { Folders } from "../remote/messages.js";
import { RUN_LABEL } from "./cleanup.js";
import { HOLDER } from "./holder.js";
import type { Container, PodTemplate } from "./template.js";

export const MANAGED = { label: "app.kubernetes.io/managed-by", value: "kandev-agent" };

const HOMES = "/kandev/homes";
const STORE = "/kandev/trees";
const WORKSPACE = "/workspace";
/** `node` in the official images. */
const USER = 1000;

export interface PodRequest {
  readonly name: string;
  readonly runId: string;
  readonly template: PodTemplate;
  readonly image?: string;
  readonly limits: Limits;
  /** The processor that the tree is for, in Node's words. */
  readonly cpu?: string;
  /** `home` is the path of a home that is to last. */
  readonly claim?: { readonly name: string; readonly home?: string };
}

/** The container named `agent`, or else the first. Others run beside it as they are written. */
export function agentContainer({ spec }: PodTemplate): Container & { readonly name: string } {
  const chosen = spec?.containers?.find(({ name }) => name === "agent") ?? spec?.containers?.[0];
  return { name: "agent", ...chosen };
}

export function imageOf(template: PodTemplate, image?: string): string {
  return image ?? agentContainer(template).image ?? DEFAULT_IMAGE;
}

export function podFolders(template: PodTemplate): Folders {
  return { homes: HOMES, store: STORE, cwd: agentContainer(template).workingDir ?? WORKSPACE };
}

/** Our defaults, under the template, under what a launch depends on. It holds nothing of the plan's argv or env. */
export function podManifest(request: PodRequest): object {
  const { name, runId, template, claim, cpu } = request;
  const { metadata, spec } = template;
  const container = containerOf(request);
  const sidecars = spec?.containers?.filter((other) => (other.name ?? "agent") !== container.name) ?? [];
  const root = (container.securityContext?.runAsUser ?? spec?.securityContext?.runAsUser) === 0;
  const labels = { ...metadata?.labels, [MANAGED.label]: MANAGED.value, [RUN_LABEL]: runId };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, labels, annotations: metadata?.annotations, ownerReferences: metadata?.ownerReferences },
    spec: {
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      terminationGracePeriodSeconds: 10,
      affinity: cpu && preferring(cpu),
      ...spec,
      restartPolicy: "Never",
      securityContext: {
        runAsNonRoot: !root,
        runAsUser: USER,
        runAsGroup: USER,
        fsGroup: USER,
        // Otherwise each mount of a claim would make the credential files in it readable to the group.
        fsGroupChangePolicy: "OnRootMismatch",
        seccompProfile: { type: "RuntimeDefault" },
        ...spec?.securityContext,
      },
      containers: [container, ...sidecars],
      volumes: [
        ...(spec?.volumes ?? []),
        { name: "kandev-scratch", emptyDir: {} },
        ...(claim ? [{ name: "kandev-claim", persistentVolumeClaim: { claimName: claim.name } }] : []),
      ],
    },
  };
}

function containerOf({ template, image, limits: { memoryBytes, cpus }, claim }: PodRequest): Container {
  const own = agentContainer(template);
  const taken = own.volumeMounts?.map(({ mountPath }) => posix.resolve(mountPath)) ?? [];
  const limits = {
    ...(memoryBytes && { memory: `${memoryBytes}` }),
    ...(cpus && { cpu: `${Math.ceil(cpus * 1000)}m` }),
  };
  return {
    ...own,
    image: imageOf(template, image),
    command: ["sh", "-c", HOLDER],
    args: [],
    resources: { ...own.resources, limits: { ...own.resources?.limits, ...limits } },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
      ...own.securityContext,
    },
    volumeMounts: [...mounts(claim).filter(({ mountPath }) => !taken.includes(mountPath)), ...(own.volumeMounts ?? [])],
  };
}

/** Of all the homes on a claim, a pod gets only its own. */
function mounts(claim: PodRequest["claim"]): { name: string; mountPath: string; subPath: string }[] {
  const lasting = claim ? "kandev-claim" : "kandev-scratch";
  const home = claim?.home && {
    name: lasting,
    mountPath: posix.dirname(claim.home),
    subPath: posix.join("v1/homes", posix.relative(HOMES, claim.home)),
  };
  return [
    { name: "kandev-scratch", mountPath: "/tmp", subPath: "tmp" },
    { name: "kandev-scratch", mountPath: HOMES, subPath: "homes" },
    { name: lasting, mountPath: STORE, subPath: "v1/trees" },
    { name: lasting, mountPath: WORKSPACE, subPath: "v1/workspace" },
    ...(home ? [home] : []),
  ];
}

/** In a mixed cluster. It is no requirement, so that a cluster whose nodes have changed is noticed, not waited for. */
function preferring(cpu: string): object {
  const arch = { key: "kubernetes.io/arch", operator: "In", values: [cpu === "x64" ? "amd64" : cpu] };
  const preference = { weight: 100, preference: { matchExpressions: [arch] } };
  return { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [preference] } };
}
