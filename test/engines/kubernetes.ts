import { chmodSync, chownSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { randomId } from "../../base/files.js";
import type { Machine } from "../support/machine.js";
import { put } from "../support/program.js";
import { type Engine, provided, sharedNetwork } from "./engine.js";

const POD_USER = 1000;

const clientEnv = () => ({ PATH: `${provided("BIN")}:/usr/bin:/bin`, KUBECONFIG: provided("KUBECONFIG") });

/** Runs kubectl as the cluster's administrator, with `objects` on its stdin. */
export async function kubectl(args: string[], ...objects: object[]) {
  const env = { ...clientEnv(), HOME: join(provided("KUBECONFIG"), "..") };
  const input = objects.map((object) => JSON.stringify({ apiVersion: "v1", ...object })).join("\n");
  return (await execa("kubectl", args, { env, extendEnv: false, input })).stdout;
}

/** The folder of this machine that stands behind its claim. */
export const claimFolder = ({ root }: Machine) => join(root, "claim");

/** Gives the machine our kubectl, first on its PATH, and a namespace with a claim named `state`. */
export async function createNamespace(machine: Machine, labels = {}) {
  const namespace = `test-${randomId(6)}`;
  symlinkSync(join(provided("BIN"), "kubectl"), join(machine.bin, "kubectl"));
  mkdirSync(claimFolder(machine));
  chmodSync(claimFolder(machine), 0o777);
  const storage = { accessModes: ["ReadWriteOnce"], storageClassName: namespace };
  const size = { storage: "1Gi" };
  await kubectl(
    ["create", "--filename=-"],
    { kind: "Namespace", metadata: { name: namespace, labels } },
    {
      kind: "PersistentVolume",
      metadata: { name: namespace },
      spec: { ...storage, capacity: size, hostPath: { path: claimFolder(machine) } },
    },
    {
      kind: "PersistentVolumeClaim",
      metadata: { name: "state", namespace },
      spec: { ...storage, resources: { requests: size } },
    },
  );
  const wait = (...what: string[]) => kubectl([`--namespace=${namespace}`, "wait", "--timeout=60s", ...what]);
  await wait("--for=create", "serviceaccount/default");
  await wait("--for=jsonpath={.status.phase}=Bound", "pvc/state");
  const teardown = async () => {
    await kubectl(["delete", `namespace/${namespace}`, `pv/${namespace}`, "--wait=false"]);
  };
  return { namespace, teardown };
}

/** A pod's `spec` that shows a folder of this machine at its own path. */
const showing = (path: string, container: object = {}) => ({
  volumes: [{ name: "shown", hostPath: { path } }],
  containers: [{ name: "agent", ...container, volumeMounts: [{ name: "shown", mountPath: path }] }],
});

export const kubernetesEngine = (): Engine => ({
  title: "kubernetes",
  executor: "kubernetes",
  settings: { image: provided("IMAGE") },
  env: clientEnv(),
  network: sharedNetwork(),
  async prepare(machine) {
    const { namespace, teardown } = await createNamespace(machine);
    const podTemplate = put(join(machine.root, "pod.json"), { spec: showing(machine.workspace) });
    return { settings: { namespace, podTemplate, volumeClaim: "state" }, teardown };
  },
  async workspace(folder) {
    chownSync(folder, POD_USER, POD_USER);
    return folder;
  },
  leftovers: () => kubectl(["get", "pods", "--all-namespaces", "--show-labels"]),
  bare(args, folder) {
    const image = provided("IMAGE");
    const spec = showing(folder, { image, command: ["node", ...args], stdin: true, stdinOnce: true });
    const flags = ["--stdin", "--quiet", "--rm", "--restart=Never", `--overrides=${JSON.stringify({ spec })}`];
    return ["kubectl", "run", `bare-${randomId(6)}`, `--image=${image}`, ...flags];
  },
});
