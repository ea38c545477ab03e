import { join } from "node:path";
import { readContext } from "../../base/context.js";
import { deletePods } from "../../runtime/executors/kubernetes/cleanup.js";
import { kubernetes } from "../../runtime/executors/kubernetes/kubernetes.js";
import { podManifest } from "../../runtime/executors/kubernetes/manifest.js";
import { podState } from "../../runtime/executors/kubernetes/pod-state.js";
import { readTemplate } from "../../runtime/executors/kubernetes/template.js";
import { describe, expect, put, test } from "../support/fixture.js";

const manifest = (more: object): any => podManifest({ name: "p", runId: "r1", template: {}, limits: {}, ...more });

describe("a pod template", () => {
  const read = (folder: string, text: string) => {
    put(join(folder, "pod.yaml"), text);
    return readTemplate("pod.yaml", readContext({ cwd: folder }));
  };

  test("beats the defaults, but not what a launch depends on", ({ machine }) => {
    const template = read(
      machine.root,
      `\ufeffmetadata: { name: mine, labels: { team: a, app.kubernetes.io/instance: other } }
spec:
  restartPolicy: Always
  hostUsers: no
  securityContext: { runAsUser: 0 }
  containers:
    - { name: proxy, image: proxy }
    - name: agent
      image: theirs
      command: [sleep]
      resources: { limits: { cpu: 2, memory: 1Gi } }
      volumeMounts: [{ name: code, mountPath: /workspace/ }]`.replaceAll("\n", "\r\n"),
    );
    const { metadata, spec } = manifest({ template, limits: { cpus: 0.5 } });

    expect(metadata).toMatchObject({ name: "p", labels: { team: "a", "app.kubernetes.io/instance": "r1" } });
    expect(spec).toMatchObject({ restartPolicy: "Never", hostUsers: false, automountServiceAccountToken: false });
    expect(spec.securityContext).toMatchObject({ runAsUser: 0, runAsNonRoot: false });
    const [agent, proxy] = spec.containers;
    expect(proxy).toEqual({ name: "proxy", image: "proxy" });
    expect(agent).toMatchObject({ image: "theirs", resources: { limits: { cpu: "500m", memory: "1Gi" } } });
    expect(agent.command[0]).toBe("sh");
    expect(agent.volumeMounts.filter(({ mountPath }: any) => mountPath.startsWith("/workspace"))).toHaveLength(1);
  });

  test.for([
    ["kind: Deployment", /`kind`/],
    ["containers: []", /containers/],
    ["spec: { containers: agent }", /`spec.containers`/],
    ["spec: {}\n---\nspec: {}", /not one YAML document/],
    ["spec:\n  token: hunter2: x", /^(?![\s\S]*hunter2).*line 2/],
    ["", /expected object/],
  ] as const)("%j is refused by name", ([text, message], { machine }) => {
    expect(() => read(machine.root, text)).toThrow(
      expect.objectContaining({ code: "INVALID_CONFIG", message: expect.stringMatching(message) }),
    );
  });
});

test.for([{ namespace: "--all" }, { image: "a b" }, { volumeClaim: "../x" }, { context: "" }])(
  "the setting %j is refused",
  (settings) => {
    expect(() => kubernetes(settings)).toThrow(expect.objectContaining({ code: "USAGE" }));
  },
);

test("[G12] the stored cleanup command can find the cluster from any folder, and holds no secret", () => {
  const secrets = { AWS_SECRET_ACCESS_KEY: "s", HTTPS_PROXY: "http://me:s@proxy" };
  const env = { PATH: "/bin", KUBECONFIG: "a:/b", AWS_PROFILE: "work", ...secrets };
  expect(deletePods("r1", ["--context=c"], readContext({ env, cwd: "/here" }))).toEqual({
    argv: ["kubectl", "--context=c", "delete", "pods", "--selector=app.kubernetes.io/instance=r1"],
    env: { PATH: "/bin", KUBECONFIG: "/here/a:/b", AWS_PROFILE: "work" },
  });
});

const agent = (state: object) => ({ containerStatuses: [{ name: "agent", state }] });
const unscheduled = (message: string) => ({ conditions: [{ type: "PodScheduled", status: "False", message }] });

test.for([
  [agent({ waiting: { reason: "ContainerCreating" } }), "waiting", undefined],
  [agent({ waiting: { reason: "ImagePullBackOff", message: "denied" } }), "failed", "ImagePullBackOff: denied"],
  [
    agent({ terminated: { exitCode: 137, reason: "OOMKilled" } }),
    "failed",
    "the container `agent` ended with 137 (OOMKilled)",
  ],
  [unscheduled("Insufficient cpu"), "waiting", "Insufficient cpu"],
  [{ phase: "Failed", reason: "Evicted", message: "disk" }, "failed", "Evicted: disk"],
  [
    {
      phase: "Failed",
      initContainerStatuses: [{ name: "clone", state: { terminated: { exitCode: 2, reason: "Error" } } }],
    },
    "failed",
    "the container `clone` ended with 2 (Error)",
  ],
] as const)("a pod with the status %j is %s", ([status, phase, reason]) => {
  expect(podState({ metadata: {}, status } as any, "agent")).toEqual({ phase, reason });
});
