import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { provided } from "../../engines/engine.js";
import { claimFolder, createNamespace, kubectl, kubernetesEngine } from "../../engines/kubernetes.js";
import { createMachine, importLibrary, type Machine } from "../../support/machine.js";
import { until } from "../../support/observe.js";
import { put } from "../../support/program.js";
import { conformance } from "./conformance.js";
import { onTerminal } from "./ssh-terminal.js";

conformance(kubernetesEngine());

describe("kubernetes, in a namespace that enforces the restricted pod security standard", () => {
  let machine: Machine;
  let cluster: Awaited<ReturnType<typeof createNamespace>>;
  const flags = (...more: string[]) => [
    ...["fake", "--executor", "kubernetes", "--namespace", cluster.namespace],
    ...(more.includes("--image") ? more : ["--image", provided("IMAGE"), ...more]),
  ];
  const there = (...args: string[]) => kubectl([`--namespace=${cluster.namespace}`, ...args]);
  const pods = async () => JSON.parse(await there("get", "pods", "--output=json")).items;
  const template = (spec: object) => ["--pod-template", put(join(machine.root, "pod.json"), { spec })];

  beforeAll(async () => {
    machine = await createMachine();
    Object.assign(machine.env, kubernetesEngine().env);
    cluster = await createNamespace(machine, { "pod-security.kubernetes.io/enforce": "restricted" });
    await machine.addAgent({ settings: { journal: undefined }, descriptor: { terminal: { args: ["tui"] } } });
  });
  afterAll(async () => {
    await cluster.teardown();
    await machine[Symbol.asyncDispose]();
  });

  test("[G12] [G13] the default pod has limits, no privileges and no token, and neither spec nor log has a secret", async () => {
    const agent = machine.kandev.run(...flags("--env", "KEY=made-up-key", "--memory", "300m", "--cpus", "1.5"));
    const report = await agent.act("report");
    expect(report).toMatchObject({ uid: 1000, cwd: "/workspace", env: { KEY: "made-up-key", IMAGE_VARIABLE: "kept" } });
    expect(Object.keys(report.env).filter((name) => name.startsWith("KUBERNETES_"))).toEqual([]);
    const command = `grep -E '^(CapBnd|NoNewPrivs|Seccomp):' /proc/self/status | cut -f2
      test -e /var/run/secrets || echo no token
      cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes`;
    expect((await agent.act("run", { command })).stdout).toBe(`0000000000000000\n1\n2\nno token\n${300 * 2 ** 20}\n`);

    const [pod, ...others] = await pods();
    expect(others).toEqual([]);
    expect(pod.spec.containers[0].resources.limits.cpu).toBe("1500m");
    expect(JSON.stringify(pod)).not.toContain("made-up-key");
    await there("wait", "--for=condition=Ready", `pod/${pod.metadata.name}`);
    expect(await there("logs", pod.metadata.name)).toBe("");

    agent.act("exit", { code: 7 }).catch(() => {});
    const { exitCode, stderr } = await agent.exited;
    expect(exitCode).toBe(7);
    expect(stderr).toContain("Without `--volume-claim`");
    expect(stderr).not.toMatch(/terminated|deleted|Defaulted/);
    expect(await pods()).toEqual([]);
  });

  test("[G7] [G8] with a claim a warm launch is one pod that gets no tree, and sees its own home only", async () => {
    const claimed = (home: string) => flags("--volume-claim", "state", "--home", home);
    await machine.kandev.act(claimed("a"), "write", { path: "~/note", text: "of a" });
    const scheduled = async () =>
      (await there("get", "events", "--field-selector=reason=Scheduled", "--output=name")).split("\n");
    const before = await scheduled();

    const agent = machine.kandev.run(...claimed("b"));
    expect((await agent.act("run", { command: "grep -rl 'of a' /kandev/homes /workspace /tmp" })).stdout).toBe("");
    expect((await agent.close()).stderr).toBe("");
    expect(await scheduled()).toHaveLength(before.length + 1);
    expect(readdirSync(join(claimFolder(machine), "v1/homes/fake"))).toEqual(["a", "b"]);
    expect(await machine.kandev.act(claimed("a"), "read", { path: "~/note" })).toMatchObject({ text: "of a" });
  });

  test("the documented rights are enough, and the context stays the one that the launch began with", async () => {
    await there("create", "role", "launcher", "--resource=pods", "--verb=create,get,list,watch,delete");
    await there("create", "role", "enterer", "--resource=pods/exec", "--verb=create");
    const bind = (role: string) => there("create", "rolebinding", role, `--role=${role}`, "--user=limited");
    const config = readFileSync(provided("KUBECONFIG"), "utf8").replace("token:", "as: limited, token:");
    const KUBECONFIG = put(join(machine.root, "kubeconfig"), config);
    const limited = machine.kandev.with({ env: { KUBECONFIG } });
    await bind("launcher");
    expect((await limited.error("probe", ...flags())).message).toMatch(/forbidden.*pods\/exec/);

    await bind("enterer");
    const agent = limited.run(...flags());
    await agent.initialize();
    put(KUBECONFIG, config.replace("current-context: test", "current-context: elsewhere"));
    expect(await agent.close()).toMatchObject({ exitCode: 0 });
    expect(await pods()).toEqual([]);
  });

  test("a template's variables reach the agent, `null` removes a default, and a misspelt field is refused", async () => {
    const env = [{ name: "FROM_TEMPLATE", value: "yes" }];
    const spec = { containers: [{ name: "main", env }], securityContext: { runAsGroup: null } };
    const report = await machine.kandev.act(flags(...template(spec)), "report");
    expect(report).toMatchObject({ gid: 0, env: { FROM_TEMPLATE: "yes" } });
    const { message } = await machine.kandev.error("probe", ...flags(...template({ nodeSelecter: {} })));
    expect(message).toContain("nodeSelecter");
  });

  test.for([
    [
      () => ["--image", "localhost/absent:1", ...template({ containers: [{ imagePullPolicy: "Never" }] })],
      /ErrImageNeverPull/,
    ],
    [() => ["--image", "localhost/pause:1"], /"sh": executable file not found/],
    [() => ["--volume-claim", "absent"], /persistentvolumeclaim "absent" not found/],
    [() => template({ hostPID: true }), /violates PodSecurity/],
    [() => ["--context", "tset"], /no context `tset`/],
    [() => ["--cwd", "/absent"], /\/absent does not exist/],
    [() => ["--network", "none"], /cannot enforce `--network none`/],
  ] as const)("[F7] a launch that cannot start says why, and leaves no pod: %$", async ([more, reason]) => {
    expect((await machine.kandev.error("probe", ...flags(...more()))).message).toMatch(reason);
    expect(await pods()).toEqual([]);
  });

  test("[F33] a pod that finds no node is given up with the scheduler's reason, or on abort", async () => {
    const { kubernetes } = await importLibrary();
    const [, podTemplate] = template({ nodeSelector: { pool: "absent" } });
    const settings = { image: provided("IMAGE"), namespace: cluster.namespace, podTemplate };
    const library = await machine.open();
    const late = library.launch("fake", { executor: kubernetes({ ...settings, startTimeoutSeconds: 2 }) });
    await expect(late).rejects.toThrow(/did not start in 2 s: Unschedulable.*node affinity/);

    const abort = new AbortController();
    const aborted = library.launch("fake", { executor: kubernetes(settings), signal: abort.signal });
    await until(async () => (await pods()).length === 1);
    abort.abort();
    await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
    expect(await pods()).toEqual([]);
  });

  test("[G14] [F42] the next command deletes the pod of a launcher that was killed while it waited for it", async () => {
    const agent = machine.kandev.run(...flags(...template({ nodeSelector: { pool: "absent" } })));
    await until(async () => (await pods()).length === 1);
    agent.child.kill("SIGKILL");
    await agent.exited;
    await machine.kandev.json("list");
    await until(async () => (await pods()).length === 0);
  });

  test("[G14] a pod that is deleted under a launch lets the agent finish, and the launch says what happened", async () => {
    const agent = machine.kandev.run(...flags());
    await agent.initialize();
    await there("delete", "pods", "--all");
    expect((await agent.exited).stderr).toMatch(/error\[EXECUTOR_UNAVAILABLE\].*ended by SIGTERM/);
  });

  test("`tui` has a terminal in the pod", async () => {
    const { exitCode, output } = await onTerminal(machine, ["tui", ...flags("--env", "KEY=made-up")]);
    expect(exitCode).toBe(0);
    expect(JSON.parse(output.at(-1)!)).toMatchObject({ terminal: true, env: { KEY: "made-up" } });
    expect(await pods()).toEqual([]);
  });
});
