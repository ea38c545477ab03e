import { readFileSync } from "node:fs";
import { join } from "node:path";
import { docker, podman } from "../../runtime/executors/container/container.js";
import { expect, put, test } from "../support/fixture.js";
import { until } from "../support/observe.js";
import { contextOf, dockerInfo, launch, request, stubEngine } from "./container-stub.js";

const unavailable = (message: RegExp, hint = /./) => ({
  code: "EXECUTOR_UNAVAILABLE",
  message: expect.stringMatching(message),
  hint: expect.stringMatching(hint),
});

test("a missing engine is named, and one in a project's node_modules is not taken for it", async ({ machine }) => {
  machine.env.PATH = join(put(join(machine.workspace, "node_modules/.bin/podman"), "#!/bin/sh\n"), "..");
  await expect(podman().inspect(request, contextOf(machine))).rejects.toMatchObject(unavailable(/no `podman` on PATH/));
});

test.for([
  ["echo Cannot connect to the Docker daemon >&2; exit 1", /Cannot connect/, /docker info/],
  [`echo '{"ServerErrors":["permission denied"]}'; exit 0`, /permission denied/, /usermod/],
] as const)("an engine that does not work says why: %s", async ([first, message, hint], { machine }) => {
  stubEngine(machine, { first });
  await expect(docker().inspect(request, contextOf(machine))).rejects.toMatchObject(unavailable(message, hint));
});

test("an engine on another machine is refused before it is called", async ({ machine }) => {
  const { calls } = stubEngine(machine);
  machine.env.DOCKER_HOST = "ssh://elsewhere.invalid";
  await expect(docker().inspect(request, contextOf(machine))).rejects.toMatchObject(unavailable(/this machine/, /ssh/));
  expect(calls()).toEqual([]);
});

test("a warm start asks the engine one thing, and runs the image by its id", async ({ machine }) => {
  const { calls } = stubEngine(machine);
  await launch(docker(), machine, contextOf(machine));
  const cold = calls().length;
  await launch(docker(), machine, contextOf(machine));
  expect(calls().slice(cold)).toEqual(["image inspect node:24-bookworm", expect.stringMatching(/^run .* sha256:abc /)]);
});

test("[G6] the target is the image's platform, Node and PATH, and never its HOME", async ({ machine }) => {
  stubEngine(machine, { cpu: "arm64", libc: "musl" });
  const { platform, node, env } = await docker().inspect(request, contextOf(machine));
  expect(platform).toEqual({ os: "linux", cpu: "arm64", libc: "musl" });
  expect([node, env]).toEqual([{ path: "/image/bin/node", version: "24.1.0" }, { PATH: "/image/bin" }]);
});

test("[G9] an image's variable that would move the agent's state stays out", async ({ machine }) => {
  stubEngine(machine, { env: ["FAKE_HOME=/opt/fake", "XDG_CONFIG_HOME=/opt/config", "GOPATH=/go"] });
  const descriptor = { ...request.descriptor, env: { relocating: { FAKE_HOME: ".fake" } } };
  const { env } = await docker().inspect({ ...request, descriptor }, contextOf(machine));
  expect(env).toEqual({ PATH: "/image/bin", GOPATH: "/go" });
});

test("a Mac's Muse is not lent to a container, and the hint builds an image with it", async ({ machine }) => {
  stubEngine(machine);
  const descriptor = { id: "muse-acp", name: "Muse", native: { command: "muse" } };
  await expect(
    docker().inspect({ ...request, descriptor }, contextOf(machine, { os: "darwin" })),
  ).rejects.toMatchObject({
    code: "NATIVE_CLI_MISSING",
    message: expect.stringMatching(/darwin-x64.*linux-x64/),
    hint: expect.stringMatching(/docker build .*containers\/muse\.Containerfile/),
  });
});

test("a missing image is pulled, unless offline, and a pull can be aborted", async ({ machine }) => {
  const [pulled, slow] = [join(machine.root, "pulled"), join(machine.root, "slow")];
  const first = `[ $1 = pull ] && { [ -e ${slow} ] && exec sleep 60; touch ${pulled}; }
    [ $1 = image ] && [ ! -e ${pulled} ] && echo No such image >&2 && exit 1`;
  const { calls } = stubEngine(machine, { first: `[ "$3" = slow:1 ] || rm -f ${slow}\n${first}` });
  const offline = docker().inspect(request, contextOf(machine, { offline: true }));
  await expect(offline).rejects.toMatchObject({ code: "OFFLINE" });

  const control = new AbortController();
  const aborted = docker({ image: "slow:1" }).inspect(request, contextOf(machine, { signal: control.signal }));
  put(slow, "");
  await until(() => calls().includes("pull --quiet slow:1"));
  control.abort();
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });

  const context = contextOf(machine);
  await docker().inspect(request, context);
  expect(context.events).toEqual([{ type: "step", message: "Pulling node:24-bookworm" }]);
});

test.for(["--privileged", "two words", ""])("%j is refused as an image", async (image, { machine }) => {
  stubEngine(machine);
  await expect(docker({ image }).inspect(request, contextOf(machine))).rejects.toMatchObject({ code: "USAGE" });
});

test.for([
  [[], /--user=1000:100 /],
  [["name=rootless"], /--user=0:0 /],
  [["name=userns"], /--user=1000:100 .*--userns=host/],
  [["name=selinux"], /label=disable/],
] as const)("[F31] files are the caller's under Docker with %j", async ([SecurityOptions, options], { machine }) => {
  const { calls } = stubEngine(machine, { info: { ...dockerInfo, SecurityOptions } });
  await launch(docker(), machine, contextOf(machine));
  expect(calls().at(-1)).toMatch(options);
});

test("a `docker` that is really podman gets podman's options", async ({ machine }) => {
  const host = { cpus: 2, memTotal: 2 ** 32, cgroupControllers: ["memory", "pids"], security: { rootless: true } };
  const { calls } = stubEngine(machine, { info: { host } });
  await launch(docker(), machine, contextOf(machine));
  expect(calls().at(-1)).toMatch(/--userns=keep-id .*--memory=\d+ .*--pids-limit=4096/);
  expect(calls().at(-1)).not.toContain("--cpus");
  const asked = launch(docker(), machine, contextOf(machine), { limits: { cpus: 1 } });
  await expect(asked).rejects.toMatchObject(unavailable(/cannot enforce a CPU limit/));
});

test("AppArmor is lifted only for an agent with a sandbox of its own", async ({ machine }) => {
  const { calls } = stubEngine(machine, { info: { ...dockerInfo, SecurityOptions: ["name=apparmor"] } });
  await launch(docker(), machine, contextOf(machine));
  expect(calls().at(-1)).not.toMatch(/unconfined|seccomp|cap-add/);
  await launch(docker(), machine, contextOf(machine), { innerSandbox: true });
  expect(calls().at(-1)).toMatch(/seccomp=\S+\.json .*apparmor=unconfined/);
});

test("[G12] [F43] the client keeps the caller's variables, and is given none of the agent's", async ({ machine }) => {
  const seen = join(machine.root, "seen");
  const { calls } = stubEngine(machine, { first: `env > ${seen}` });
  Object.assign(machine.env, { DOCKER_HOST: "unix:///mine", DOCKER_AUTH_CONFIG: "callers-secret" });
  const context = contextOf(machine);
  const env = { HOME: "/root", DOCKER_HOST: "unix:///theirs", KEY: "agents-secret" };
  const plan = await launch(docker(), machine, context, { env });

  const clients = readFileSync(seen, "utf8");
  expect(clients.split("\n")).toEqual(expect.arrayContaining([`HOME=${machine.home}`, "DOCKER_HOST=unix:///mine"]));
  const cleanup = docker().cleanup!(plan, context);
  expect(cleanup).toMatchObject({ env: { DOCKER_HOST: "unix:///mine" } });
  expect(JSON.stringify(cleanup)).not.toContain("secret");
  expect(clients + calls().join()).not.toContain("agents-secret");
});

test.for([
  ["http://user:password@127.0.0.1:3128", 1],
  ["localhost:8080", 1],
  ["socks5://[::1]:1080/", 1],
  ["http://localhost.example.test:3128", 0],
] as const)("[F29] the proxy %s gets %d warnings", async ([https_proxy, count], { machine }) => {
  stubEngine(machine);
  const context = contextOf(machine);
  await launch(docker(), machine, context, { env: { https_proxy } });
  expect(context.events).toHaveLength(count);
  expect(JSON.stringify(context.events)).not.toContain("password");
});
