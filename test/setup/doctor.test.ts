import { appendFileSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";

/** Only the test's own programs are on PATH, so none of this machine's engines is asked. */
function isolate(machine: Machine) {
  symlinkSync(process.execPath, join(machine.bin, "node"));
  machine.env.PATH = machine.bin;
  const calls = put(join(machine.root, "calls"), "");
  return {
    stub: (name: string, body: string) =>
      put(join(machine.bin, name), `#!/bin/sh\necho "${name} $*" >> ${calls}\n${body}\n`),
    calls: () => readFileSync(calls, "utf8").trim().split("\n").sort(),
    async findings(options = {}) {
      const { findings } = await (await machine.open()).doctor(options);
      for (const { level, hint } of findings) expect(Boolean(hint)).toBe(level !== "ok");
      return Object.fromEntries(findings.map((finding) => [finding.subject ?? finding.area, finding]));
    },
  };
}

test("a machine with no agent and no engine has nothing wrong, and fits on a screen", async ({ machine, kandev }) => {
  isolate(machine);
  const { exitCode, stdout } = await kandev("doctor");
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/absent +agents .* and \d+ more/);
  expect(stdout).not.toMatch(/^error/m);
  expect(stdout.split("\n").length).toBeLessThan(24);
});

test("damage, bad descriptors and an old CLI are errors, and a missing login is a warning", async ({
  machine,
  kandev,
}) => {
  const { findings } = isolate(machine);
  await machine.addAgent({ descriptor: { credentials: { keys: [{ env: "FAKE_KEY" }] } } });
  const { path } = await kandev.json("install", "fake");
  expect(await kandev("doctor")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/warning +fake .*\n +hint: Set FAKE_KEY/),
  });

  appendFileSync(join(path, "node_modules/fake-acp/lazy.cjs"), " ");
  put(join(machine.dir, "config/agents/broken.json"), { id: "broken" });
  await machine.addNativeAgent({
    id: "old",
    descriptor: { native: { check: { args: ["--version"] }, minimum: "99.0.0" } },
  });
  expect(await findings()).toMatchObject({
    "fake-acp@1.0.0": { level: "error", code: "TREE_DAMAGED", message: expect.stringContaining("lazy.cjs is altered") },
    config: { level: "error", message: expect.stringContaining("broken.json") },
    old: { level: "error", code: "NATIVE_CLI_TOO_OLD" },
  });
  expect((await kandev("doctor")).exitCode).toBe(1);
});

test("a broken config file, npm setting or state folder is a finding, and the other checks go on", async ({
  machine,
}) => {
  const { findings } = isolate(machine);
  put(join(machine.dir, "config/config.json"), { defaults: { executor: "dokcer" } });
  put(join(machine.dir, "cache"), "a file");
  machine.env.NPM_CONFIG_REGISTRY = "ftp://127.0.0.1/";
  expect(await findings()).toMatchObject({
    config: { level: "error", code: "INVALID_CONFIG" },
    folders: { level: "error", code: "NOT_WRITABLE" },
    npm: { level: "error" },
    store: { level: "ok" },
    local: { level: "ok" },
  });
});

test("a damaged pin file is reported once, beside a bad add-on", async ({ machine }) => {
  const { findings } = isolate(machine);
  put(join(machine.dir, "config/pins.json"), "{");
  put(join(machine.dir, "config/addons/bad.json"), { id: "bad" });
  const errors = Object.values(await findings()).filter(({ level }) => level === "error");
  expect(errors.map(({ area, code }) => `${area} ${code}`)).toEqual(["config INVALID_CONFIG", "pins STATE_CORRUPT"]);
});

test("the user's own registry is tried, unless offline", async ({ machine, registry }) => {
  const { findings } = isolate(machine);
  expect((await findings({ offline: true })).npm?.level).toBe("ok");
  expect(registry.requests).toEqual([]);
  registry.fault(/ping/, { status: 401 });
  expect((await findings()).npm).toMatchObject({ level: "warning", code: "REGISTRY_UNAUTHORIZED" });
});

test("an executor's fault is an error only once it is selected, and nothing unnamed is contacted", async ({
  machine,
}) => {
  const { findings, stub, calls } = isolate(machine);
  stub("docker", "echo 'no daemon' >&2; exit 1");
  stub("ssh", "echo 'Connection refused' >&2; exit 255");
  stub("kubectl", `echo '{"current-context":"production","contexts":[{"name":"mine","context":{}}]}'`);
  expect(await findings()).toMatchObject({
    docker: { level: "warning", message: expect.stringContaining("no daemon") },
    podman: { level: "absent" },
    ssh: { level: "ok" },
    kubernetes: { level: "ok" },
  });
  expect(calls()).toEqual(["docker info --format {{json .}}"]);

  const agents = { claude: { executor: "podman" }, codex: { executor: "ssh", host: "box" } };
  put(join(machine.dir, "config/config.json"), { defaults: { executor: "docker" }, agents });
  expect(await findings({ context: "mine" })).toMatchObject({
    docker: { level: "error" },
    podman: { level: "error" },
    ssh: { level: "error", message: expect.stringContaining("box") },
    kubernetes: { level: "ok", message: expect.stringContaining("may create pods") },
  });
  expect(calls().join("\n")).toContain("kubectl --context=mine --namespace=default auth can-i create pods");
});
