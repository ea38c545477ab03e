import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEATH_MARKER, fakeAgentText } from "../support/fake-agent.js";
import { expect, put, test } from "../support/fixture.js";
import { daysAgo } from "../support/registry.js";
import {
  addDownload,
  describeFake,
  fileIn,
  pinFile,
  pinsOf,
  release,
  starts,
  stored,
  withVersions,
} from "./support.js";

test("[G3] [G7] [F8] a pin shows what changed, and rollback goes back and forth with no registry and no probe", async ({
  machine,
  kandev,
  registry,
}) => {
  await machine.addAgent({ settings: { models: ["small", "old"], modes: ["ask"] } });
  const text = await fakeAgentText({
    version: "2.0.0",
    models: ["small", "new"],
    modes: ["ask"],
    journal: machine.journalFile,
  });
  await release(machine, "2.0.0", { files: { "agent.cjs": text.replace(/http: true/, "sse: true") } });
  await kandev.json("install", "fake");

  const { stdout } = await kandev("pin", "fake", "v2.0.0");
  expect(stdout).toContain("Updated fake from 1.0.0 to 2.0.0");
  expect(stdout).toMatch(
    /Models +\+new -old\nModes +unchanged\nCapabilities +\+mcpCapabilities.sse -mcpCapabilities.http/,
  );
  expect(
    readdirSync(join(machine.dir, "homes"), { recursive: true }).filter((name) => /default|tmp-/.test(`${name}`)),
  ).toEqual([]);

  const probes = starts(machine);
  registry.requests.length = 0;
  expect(await kandev.json("rollback", "fake")).toMatchObject({
    operation: "rollback",
    version: "1.0.0",
    previous: "2.0.0",
    probe: "passed_before",
    changes: { models: { added: ["old"], removed: ["new"] } },
  });
  expect(await kandev.json("rollback", "fake")).toMatchObject({
    operation: "update",
    version: "2.0.0",
    previous: "1.0.0",
  });
  expect([starts(machine), registry.requests]).toEqual([probes, []]);

  await registry.stop();
  expect(await kandev.json("unpin", "fake")).toMatchObject({
    version: "1.0.0",
    pinnedBy: "default",
    previous: "2.0.0",
  });
  expect(await kandev.json("pin", "fake@2.0.0")).toMatchObject({ operation: "update", pinnedBy: "operator" });
  expect(await kandev.act("fake", "import", { file: "lazy.cjs" })).toEqual({ value: "2.0.0" });
});

test("[G3] [F34] a running agent keeps its files through updates, and a version that fails its probe changes nothing", async ({
  machine,
  kandev,
}) => {
  const library = await withVersions(machine, "2.0.0", "2.1.0");
  await release(machine, "3.0.0", { settings: { die: "session/new" } });
  const running = kandev.run("fake");
  await running.act("report");
  await library.pin("fake", "2.0.0", { probe: false });
  await library.pin("fake", "2.1.0", { probe: false });
  const pins = readFileSync(pinFile(machine), "utf8");

  expect(await kandev.error("pin", "fake", "latest")).toMatchObject({
    code: "PROBE_FAILED",
    message: expect.stringContaining(DEATH_MARKER),
    details: { cause: "AGENT_EXITED", phase: "session/new" },
    exitCode: 1,
  });
  expect(readFileSync(pinFile(machine), "utf8")).toBe(pins);
  await library.prune();
  expect(await running.act("import", { file: "lazy.cjs" })).toEqual({ value: "1.0.0" });
  expect(await kandev.json("pin", "fake", "LATEST", "--no-probe")).toMatchObject({
    version: "3.0.0",
    probe: "skipped",
  });
  expect(pinsOf(machine).fake.pinned).toEqual({ version: "3.0.0" });
});

test("[G3] a hang or an error fails the probe, and asking for a login passes it", async ({ machine }) => {
  const library = await withVersions(machine);
  await release(machine, "2.0.0", { settings: { hang: "initialize" } });
  await release(machine, "3.0.0", { settings: { fail: "session/new" } });
  await release(machine, "4.0.0", { settings: { authRequired: "session/new" } });
  await release(machine, "5.0.0", { settings: { authRequired: "initialize" } });
  await expect(library.pin("fake", "2.0.0", { timeout: 0.2 })).rejects.toMatchObject({ code: "PROBE_FAILED" });
  await expect(library.pin("fake", "3.0.0")).rejects.toMatchObject({ code: "PROBE_FAILED" });
  expect(existsSync(pinFile(machine))).toBe(false);
  expect(await library.pin("fake", "4.0.0")).toMatchObject({ status: "auth_required", previous: "1.0.0" });
  expect(await library.pin("fake", "5.0.0")).toMatchObject({ status: "auth_required", changes: { models: null } });
});

test("[G3] [F39] an adapter that answers while its binary cannot load is not healthy", async ({ machine }) => {
  const helper = (script: string) => ({ files: { helper: `#!/bin/sh\n${script}\n` } });
  const descriptor = { programs: { core: { files: ["fake-acp/helper"] } } };
  await machine.addAgent({ descriptor, package: helper("echo unknown option >&2; exit 2") });
  await release(machine, "2.0.0", helper("echo 'error while loading shared libraries: libm.so.7' >&2; exit 127"));
  const library = await machine.open();
  const incompatible = { code: "INCOMPATIBLE_SYSTEM", message: expect.stringContaining("libm.so.7") };
  await expect(library.pin("fake", "2.0.0")).rejects.toMatchObject(incompatible);
  await expect(library.probe("fake@2.0.0")).rejects.toMatchObject(incompatible);
  expect(await library.verify("fake")).toMatchObject({ ok: true });
  expect(await library.pin("fake", "1.0.0")).toMatchObject({ probe: "passed" });
});

test("[F19] an agent that reports another version has escaped its pin, and one that edits itself is caught", async ({
  machine,
  kandev,
}) => {
  const library = await withVersions(machine);
  await release(machine, "2.0.0", { settings: { version: "9.9.9" } });
  expect((await kandev("pin", "fake", "2.0.0")).stdout).toContain("it reports 9.9.9, so it has escaped its pin");
  const { path } = await library.install("fake");
  await kandev.act("fake", "write", { path: fileIn(path, "agent.cjs"), text: "process.exit(3)" });
  expect(await library.verify("fake")).toMatchObject({ ok: false });
  expect(await library.pin("fake", "2.0.0")).toMatchObject({ operation: "repair", probe: "passed", escapedPin: true });
  expect(await library.pin("fake", "2.0.0")).toMatchObject({ operation: "up_to_date", previous: "1.0.0" });
});

test("[F12] a download that takes longer than the handshake's limit does not fail the probe", async ({
  machine,
  registry,
}) => {
  const library = await withVersions(machine);
  const { path, bytes } = await release(machine, "2.0.0");
  registry.fault(path, { bytesPerSecond: bytes.length / 9 });
  expect(await library.pin("fake", "2.0.0", { timeout: 8 })).toMatchObject({ probe: "passed" });
});

test("only a published, exact, stable version that is old enough is stored", async ({ machine, kandev, registry }) => {
  await withVersions(machine, "2.0.0-beta.1");
  await release(machine, "2.0.0", { time: daysAgo(1) });
  machine.env.NPM_CONFIG_MIN_RELEASE_AGE = "7";
  const library = await machine.open();
  const inexact = [
    "^1.0.0",
    "1",
    "1.0",
    "1.x",
    "next",
    "",
    "1.0.0+x",
    "../x",
    "file:x",
    "npm:other@1.0.0",
    "other@1.0.0",
  ];
  for (const text of [...inexact, "2.0.0-beta.1", `${registry.url}x.tgz`, "1".repeat(1e6)]) {
    await expect(library.pin("fake", text), text.slice(0, 20)).rejects.toMatchObject({ code: "INVALID_VERSION" });
  }
  expect(registry.requests).toEqual([]);
  await expect(library.pin("fake", "7.0.0")).rejects.toMatchObject({ code: "VERSION_NOT_FOUND" });
  await expect(library.pin("fake", "latest")).rejects.toMatchObject({ code: "VERSION_TOO_YOUNG" });
  await expect(library.rollback("fake")).rejects.toMatchObject({ code: "NO_PREVIOUS_VERSION" });
  await expect(library.unpin("fake@1.0.0")).rejects.toMatchObject({ code: "USAGE" });
  expect(await kandev.error("pin", "fake")).toMatchObject({ code: "USAGE", exitCode: 2 });
  expect(await library.unpin("fake")).toMatchObject({ operation: "up_to_date" });
  expect([existsSync(pinFile(machine)), registry.downloads]).toEqual([false, []]);
});

test("a dry run downloads and changes nothing", async ({ machine, kandev, registry }) => {
  await withVersions(machine, "0.9.0");
  expect((await kandev("pin", "fake", "0.9.0", "--dry-run")).stdout).toContain(
    "Would roll back fake from 1.0.0 to 0.9.0",
  );
  expect([readdirSync(machine.dir), existsSync(pinFile(machine)), registry.downloads]).toEqual([["config"], false, []]);
});

test("each fault of the registry leaves the pin and the working version", async ({ machine, registry }) => {
  machine.env.NPM_CONFIG_FETCH_TIMEOUT = "2000";
  const library = await withVersions(machine, "2.0.0");
  await library.pin("fake", "2.0.0", { probe: false });
  const { path } = await release(machine, "3.0.0");
  const faults = [
    [{ status: 401 }, "REGISTRY_UNAUTHORIZED"],
    [{ status: 404 }, "VERSION_NOT_FOUND"],
    [{ status: 429 }, "REGISTRY_RATE_LIMITED"],
    [{ status: 500 }, "REGISTRY_UNREACHABLE"],
    [{ cut: true }, "REGISTRY_UNREACHABLE"],
    [{ stall: true }, "REGISTRY_UNREACHABLE"],
    [{ alter: true }, "INTEGRITY_MISMATCH"],
  ] as const;
  for (const [fault, code] of faults) {
    const lift = registry.fault(path, fault);
    await expect(library.pin("fake", "3.0.0")).rejects.toMatchObject({ code });
    lift();
  }
  await release(machine, "4.0.0", { files: { "../../outside": "x" } });
  await expect(library.pin("fake", "4.0.0")).rejects.toMatchObject({ code: "UNSAFE_ARCHIVE" });
  expect(await library.probe("fake", { offline: true })).toMatchObject({ version: "2.0.0" });
});

test("[G2] a pin survives a new shipped version, and holds its companions, but not a change of package", async ({
  machine,
  registry,
}) => {
  const library = await withVersions(machine, "2.0.0", "3.0.0");
  await library.pin("fake", "2.0.0", { probe: false });
  describeFake(machine, "3.0.0");
  expect((await library.show("fake")).adapter).toMatchObject({ version: "2.0.0", pinnedBy: "operator" });
  describeFake(machine, "1.0.0", "renamed-acp");
  expect((await library.show("fake")).adapter).toMatchObject({ version: "1.0.0", pinnedBy: "default" });
  await expect(library.rollback("fake")).rejects.toMatchObject({ code: "NO_PREVIOUS_VERSION" });

  const core = "@earendil-works/pi-coding-agent";
  await release(machine, "0.0.1", { name: "pi-acp" });
  registry.publish({ name: core, version: "0.0.2" });
  put(pinFile(machine), {
    format: 1,
    agents: { "pi-acp": { package: "pi-acp", pinned: { version: "0.0.1", companions: { [core]: "0.0.2" } } } },
  });
  const { path } = await library.install("pi");
  expect(JSON.parse(readFileSync(join(path, "node_modules", core, "package.json"), "utf8")).version).toBe("0.0.2");
  await library.prune();
  expect((await library.show("pi")).adapter).toMatchObject({ path });
});

test("[F8] after an upgrade of ours, rollback leads to the version that was shipped before", async ({
  machine,
  registry,
}) => {
  const library = await withVersions(machine, "2.0.0", "3.0.0");
  for (const shipped of ["1.0.0", "2.0.0", "3.0.0"]) {
    describeFake(machine, shipped);
    await library.install("fake");
  }
  expect(stored(machine)).toEqual(["fake-acp@2.0.0", "fake-acp@3.0.0"]);
  await registry.stop();
  expect(await library.rollback("fake")).toMatchObject({ version: "2.0.0", previous: "3.0.0", pinnedBy: "operator" });
});

test("a damaged or newer pin file stops every command, and is left as it is", async ({ machine, kandev }) => {
  const library = await withVersions(machine, "2.0.0");
  const entry = (fake: object) => JSON.stringify({ format: 1, agents: { fake: { package: "fake-acp", ...fake } } });
  const contents = [
    "",
    '{"format":1,"agen',
    '{"format":1}',
    entry({ pined: {} }),
    entry({ pinned: { version: "../x" } }),
    '{"format":2}',
  ];
  for (const content of contents) {
    writeFileSync(pinFile(machine), content);
    const code = content === '{"format":2}' ? "STATE_TOO_NEW" : "STATE_CORRUPT";
    const calls = [
      () => library.launch("fake"),
      () => library.pin("fake", "2.0.0"),
      () => library.unpin("fake"),
      () => library.prune(),
    ];
    for (const call of calls) await expect(call(), content).rejects.toMatchObject({ code });
    expect(readFileSync(pinFile(machine), "utf8")).toBe(content);
  }
  expect(await kandev.error("probe", "fake")).toMatchObject({ message: expect.stringContaining(pinFile(machine)) });
});

test("a pin file that is a link stays one", async ({ machine }) => {
  const library = await withVersions(machine, "2.0.0");
  await library.pin("fake", "2.0.0", { probe: false });
  renameSync(pinFile(machine), join(machine.home, "pins.json"));
  symlinkSync(join(machine.home, "pins.json"), pinFile(machine));
  await library.unpin("fake", { probe: false });
  expect([lstatSync(pinFile(machine)).isSymbolicLink(), pinsOf(machine).fake.pinned]).toEqual([true, undefined]);
});

test("a download and a native CLI say where their version comes from", async ({ machine }) => {
  await machine.addNativeAgent({ id: "own" });
  addDownload(machine, "#!/bin/sh\n");
  const library = await machine.open();
  for (const [agent, said] of [
    ["own", "your own `own-cli`"],
    ["zipped", "fixes its version at 1.0.0"],
  ] as const) {
    const calls = [
      () => library.pin(agent, "2.0.0"),
      () => library.rollback(agent),
      () => library.versions(agent),
      () => library.install(`${agent}@2.0.0`),
    ];
    for (const call of calls)
      await expect(call()).rejects.toMatchObject({ code: "UNSUPPORTED", message: expect.stringContaining(said) });
  }
});

test("[F8] a pin names the agent's core that comes with it", async ({ machine, registry }) => {
  for (const version of ["1.0.0", "1.5.0"]) registry.publish({ name: "core", version });
  await machine.addAgent({ package: { manifest: { dependencies: { core: "1.0.0" } } } });
  await release(machine, "2.0.0", { manifest: { dependencies: { core: "1.5.0" } } });
  const library = await machine.open();
  await library.install("fake");
  const { dependencies } = await library.pin("fake", "2.0.0", { probe: false });
  expect(dependencies).toEqual([{ name: "core", from: "1.0.0", to: "1.5.0" }]);
});
