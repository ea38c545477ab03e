import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { list } from "tar";
import { readContext } from "../../base/context.js";
import { ensureTree } from "../../runtime/store/ensure.js";
import { treeSpec } from "../../runtime/tree-spec.js";
import { fakeAgentText } from "../support/fake-agent.js";
import { expect, put, test } from "../support/fixture.js";
import { createMachine, type Machine } from "../support/machine.js";
import { type PackedFiles, packTar } from "../support/registry-tarball.js";
import { addDownload, describeFake, pinFile, pinsOf, release, stored, withVersions } from "./support.js";

/** It has the descriptor, and a registry that holds nothing. */
async function offlineMachine() {
  const machine = await createMachine();
  describeFake(machine, "1.0.0");
  return machine;
}

async function exported(machine: Machine, agent: string, platforms?: string[]) {
  return (await (await machine.open()).exportBundle("agents.tar", { agents: [agent], platforms })).file;
}

function entriesOf(file: string) {
  const entries: Record<string, Buffer> = {};
  const onReadEntry = (entry: any) =>
    entry.on("data", (block: Buffer) => {
      entries[entry.path] = Buffer.concat([entries[entry.path] ?? Buffer.alloc(0), block]);
    });
  list({ file, sync: true, onReadEntry });
  return entries;
}

/** The bundle with another manifest, and the checksum to match. */
function withManifest(entries: PackedFiles, manifest: unknown) {
  const text = JSON.stringify(manifest);
  return packTar({
    ...entries,
    "bundle.json": text,
    "bundle.json.sha256": createHash("sha256").update(text).digest("hex"),
  });
}

const isUntouched = (machine: Machine) => readdirSync(machine.dir).join() === "config" && !existsSync(pinFile(machine));

test("[G1] [G2] a bundle takes pins and downloads to a machine with no registry", async ({ machine, kandev }) => {
  const library = await withVersions(machine, "2.0.0");
  await machine.addAgent({ id: "plain" });
  const download = addDownload(machine, await fakeAgentText());
  await library.pin("fake", "2.0.0", { probe: false });
  for (const agent of ["plain", "zipped"]) await library.install(agent);
  const { file, agents } = await kandev.json("bundle", "export", "agents.tar");
  expect(agents.map(({ id }: any) => id)).toEqual(["fake", "plain", "zipped"]);
  expect(readFileSync(file, "latin1")).not.toContain(new URL(machine.registry.url).host);
  await machine.registry.stop();

  await using there = await offlineMachine();
  there.addDescriptor(download.descriptor);
  there.addDescriptor({ id: "plain", name: "plain", adapter: { package: "plain-acp", version: "1.0.0" } });
  expect((await there.kandev("bundle", "import", file)).stdout).toMatch(/fake +fake-acp@2\.0\.0 +was 1\.0\.0/);
  expect(Object.keys(pinsOf(there))).toEqual(["fake"]);
  const other = await there.open();
  await other.prune();
  expect(await other.probe("fake")).toMatchObject({ version: "2.0.0" });
  for (const agent of ["plain", "zipped"]) expect(await other.probe(agent)).toMatchObject({ status: "ok" });
  expect(there.registry.requests).toEqual([]);
});

test("[G6] a bundle holds the chosen platforms' packages and no others", async ({ machine, registry }) => {
  const variants = ["darwin-arm64", "win32-x64", "win32-arm64"];
  for (const [os, cpu] of variants.map((name) => name.split("-"))) {
    registry.publish({ name: `core-${os}-${cpu}`, version: "1.0.0", manifest: { os: [os], cpu: [cpu] } });
  }
  await withVersions(machine);
  const optionalDependencies = Object.fromEntries(variants.map((name) => [`core-${name}`, "1.0.0"]));
  await release(machine, "2.0.0", { manifest: { optionalDependencies } });
  await expect(exported(machine, "fake", ["amiga"])).rejects.toMatchObject({ code: "USAGE" });
  const file = await exported(machine, "fake@2.0.0", ["win32-x64", " Win32-ARM64"]);
  expect(readdirSync(machine.workspace)).toEqual(["agents.tar"]);

  await using there = await offlineMachine();
  const library = await there.open();
  await expect(library.importBundle(file)).rejects.toMatchObject({ code: "PLATFORM_PACKAGE_MISSING" });
  expect(isUntouched(there)).toBe(true);
  expect(await library.importBundle(file, { probe: false })).toMatchObject({ tarballs: 3 });
  const descriptor = { id: "fake", name: "fake", adapter: { package: "fake-acp" } };
  const context = { ...readContext({ env: there.env }), offline: true };
  const build = (os: string) => ensureTree(treeSpec(descriptor, "2.0.0", { os, cpu: "arm64" }), context);
  expect(readdirSync(join((await build("win32")).path, "node_modules"))).toContain("core-win32-arm64");
  await expect(build("darwin")).rejects.toMatchObject({ code: "OFFLINE" });
});

test("[G3] a bundle whose version fails its probe moves no pin", async ({ machine }) => {
  await withVersions(machine);
  await release(machine, "2.0.0", { settings: { die: "start" } });
  await using there = await offlineMachine();
  const failed = (await there.open()).importBundle(await exported(machine, "fake@2.0.0"));
  await expect(failed).rejects.toMatchObject({ code: "PROBE_FAILED" });
  expect(existsSync(pinFile(there))).toBe(false);
});

test("imported tarballs outlast other agents' updates, and wait for their descriptor", async ({ machine }) => {
  await withVersions(machine);
  await using there = await createMachine();
  const library = await there.open();
  expect(await library.importBundle(await exported(machine, "fake"))).toMatchObject({ agents: [{ known: false }] });
  await there.addAgent({ id: "other" });
  await library.pin("other", "1.0.0", { probe: false });
  await library.prune();
  describeFake(there, "1.0.0");
  await library.install("fake", { offline: true });
  expect(stored(there)).toEqual(["fake-acp@1.0.0", "other-acp@1.0.0"]);
});

test("[G1] the bundle's dependencies replace those resolved here, but other bytes for one version are refused", async ({
  machine,
  registry,
}) => {
  registry.publish({ name: "dep", version: "1.0.0" });
  await machine.addAgent({ package: { manifest: { dependencies: { dep: "^1" } } } });
  const file = await exported(machine, "fake");
  const library = await machine.open();
  const installAnew = async () => {
    rmSync(join(machine.dir, "data"), { recursive: true });
    await library.install("fake");
  };
  registry.publish({ name: "dep", version: "1.1.0" });
  await installAnew();
  await library.importBundle(file);
  const { path } = await library.install("fake");
  expect(JSON.parse(readFileSync(join(path, "node_modules/dep/package.json"), "utf8")).version).toBe("1.0.0");

  await release(machine, "1.0.0", { files: { other: "bytes" } });
  await installAnew();
  await expect(library.importBundle(file)).rejects.toMatchObject({ code: "INTEGRITY_MISMATCH" });
});

test("a bundle that is not whole is refused for its own reason, and nothing changes", async ({ machine }) => {
  await withVersions(machine, "2.0.0");
  const entries = entriesOf(await exported(machine, "fake@2.0.0"));
  const manifest = JSON.parse(String(entries["bundle.json"]));
  const { [Object.keys(entries)[0]!]: _tarball, ...withoutTarball } = entries;
  const cases: [Uint8Array | string, string, string][] = [
    ["", "INVALID_BUNDLE", "cut short"],
    ["<html>".repeat(999), "INVALID_BUNDLE", "no file at byte 0"],
    [packTar({ "package/index.js": "" }), "INVALID_BUNDLE", "no bundle.json"],
    [packTar(withoutTarball), "INVALID_BUNDLE", "fake-acp@2.0.0 is missing"],
    [packTar({ ...entries, [Object.keys(entries)[0]!]: "x" }), "INTEGRITY_MISMATCH", "fake-acp@2.0.0"],
    [packTar({ ...entries, "../outside": "x" }), "INVALID_BUNDLE", "does not name"],
    [packTar({ ...entries, link: { symlink: "/" } }), "INVALID_BUNDLE", "no file at byte"],
    [packTar({ ...entries, "bundle.json": Buffer.alloc(2 ** 25 + 1) }), "LIMIT_EXCEEDED", "manifest"],
    [withManifest(entries, { ...manifest, format: 2 }), "STATE_TOO_NEW", "format 2"],
    [withManifest(entries, { ...manifest, trees: [] }), "INVALID_BUNDLE", "no lock"],
    [
      withManifest(entries, { ...manifest, pins: [{ ...manifest.pins[0], id: "../x" }] }),
      "INVALID_BUNDLE",
      "not valid",
    ],
  ];
  await using there = await offlineMachine();
  const library = await there.open();
  for (const [bytes, code, said] of cases) {
    writeFileSync(join(there.workspace, "bad.tar"), bytes);
    await expect(library.importBundle("bad.tar")).rejects.toMatchObject({
      code,
      message: expect.stringContaining(said),
    });
  }
  for (const name of ["nothing.tar", "."])
    await expect(library.importBundle(name)).rejects.toMatchObject({ code: "INVALID_BUNDLE" });
  expect(isUntouched(there)).toBe(true);
});

test("a bundle with any byte or field changed is refused with nothing changed, or is as good as the original", async ({
  machine,
}) => {
  await machine.addAgent({ package: { files: { "agent.cjs": "#!/usr/bin/env node\n" } } });
  const file = await exported(machine, "fake@1.0.0");
  const [whole, entries] = [readFileSync(file), entriesOf(file)];
  const text = String(entries["bundle.json"]);
  const place = fc.nat(whole.length - 1);
  const flipped = fc
    .tuple(place, fc.integer({ min: 1, max: 255 }))
    .map(([at, bits]) => whole.map((byte, index) => (index === at ? byte ^ bits : byte)));
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("../../x", "__proto__", "9.9.9", undefined));
  const edited = fc.tuple(fc.nat(24), value).map(([field, other]) => {
    let seen = 0;
    return withManifest(entries, JSON.parse(text, (_key, found) => (seen++ === field ? other : found)) ?? null);
  });

  await using there = await offlineMachine();
  const library = await there.open();
  let refused = 0;
  const property = fc.asyncProperty(
    fc.oneof(
      flipped,
      place.map((at) => whole.subarray(0, at)),
      edited,
    ),
    async (bytes) => {
      writeFileSync(join(there.workspace, "fuzz.tar"), bytes);
      const error = await library.importBundle("fuzz.tar", { probe: false }).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (error) {
        refused++;
        expect(["INVALID_BUNDLE", "INTEGRITY_MISMATCH", "STATE_TOO_NEW"], error.stack).toContain(error.code);
        expect(isUntouched(there), error.message).toBe(true);
        return;
      }
      const installed = await library.install("fake", { offline: true }).catch((thrown) => thrown);
      // A lock that was given a new checksum is whole, and may still name a bin that its package lacks.
      const sameBin = Buffer.from(bytes).includes('"bin":{"fake-acp":"agent.cjs"}');
      expect(installed.version ?? installed.code).toMatch(sameBin ? "1.0.0" : /^(1\.0\.0|INSTALL_FAILED)$/);
      for (const path of ["data", "cache", "config/pins.json"])
        rmSync(join(there.dir, path), { recursive: true, force: true });
    },
  );
  await fc.assert(property, { seed: 20270102, numRuns: 200, endOnFailure: true });
  expect(refused).toBeGreaterThan(100);
});

test("a bundle carries the add-ons of the agent's homes", async ({ machine }) => {
  const addon = { id: "extra", agents: ["fake"], packages: [{ package: "extra-lib", version: "1.0.0" }] };
  machine.registry.publish({ name: "extra-lib", version: "1.0.0" });
  await using there = await offlineMachine();
  for (const { dir } of [machine, there]) put(join(dir, "config/addons/extra.json"), addon);
  await (await withVersions(machine)).addAddon("fake", "extra");
  const library = await there.open();
  await library.importBundle(await exported(machine, "fake"));
  await library.install("fake", { offline: true });
  await library.prune();
  await library.addAddon("fake", "extra", { offline: true });
  expect(stored(there)).toEqual(["extra-lib@1.0.0", "fake-acp@1.0.0"]);
});
