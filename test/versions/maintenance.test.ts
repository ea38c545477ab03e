import { appendFileSync, chmodSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readContext } from "../../base/context.js";
import { hostPlatform } from "../../base/platform.js";
import { NODE_PACKAGE } from "../../runtime/node/downloaded.js";
import { ensureTree } from "../../runtime/store/ensure.js";
import { digestTree } from "../../runtime/store/scan.js";
import { treeSpec } from "../../runtime/tree-spec.js";
import { expect, put, test } from "../support/fixture.js";
import { snapshot } from "../support/observe.js";
import { packTarball } from "../support/registry-tarball.js";
import { describeFake, fileIn, keptTarballs, release, starts, stored, withVersions } from "./support.js";

test("[G7] [F38] verify names each damaged file, and repair mends them with the registry down", async ({
  machine,
  kandev,
  registry,
}) => {
  await machine.addAgent({ package: { files: { "gone.txt": "x" } } });
  await machine.addAgent({ id: "other" });
  const library = await machine.open();
  const [{ path }, other] = await kandev.json("install", "fake", "other");
  await registry.stop();
  rmSync(fileIn(path, "gone.txt"));
  appendFileSync(fileIn(path, "lazy.cjs"), " ");
  chmodSync(fileIn(path, "agent.cjs"), 0o644);
  put(fileIn(path, "extra.js"), "x");

  const { exitCode, stdout, stderr } = await kandev("verify", "fake");
  expect(exitCode).toBe(1);
  expect(stdout.trim().split("\n").slice(1)).toEqual([
    "  not executable: node_modules/fake-acp/agent.cjs",
    "  added: node_modules/fake-acp/extra.js",
    "  missing: node_modules/fake-acp/gone.txt",
    "  altered: node_modules/fake-acp/lazy.cjs",
  ]);
  expect(stderr).toContain("kandev agent repair fake");
  expect(await library.verify("other")).toMatchObject({ ok: true, trees: [{ id: "other" }] });
  expect(await kandev.json("repair")).toMatchObject({
    trees: [
      { id: "fake", action: "rebuilt" },
      { action: "none", path: other.path },
    ],
  });
  expect(await library.verify()).toMatchObject({ ok: true, trees: [{}, {}] });
  expect(existsSync(path)).toBe(false);
});

test("[F11] repair installs what is not there, mends a receipt, and goes on past a failure", async ({
  machine,
  registry,
}) => {
  const library = await withVersions(machine);
  const { name } = await machine.addAgent({ id: "a" });
  expect(await library.repair()).toEqual({ trees: [] });
  const [installed] = (await library.repair("fake")).trees;
  expect(installed).toMatchObject({ action: "installed" });
  writeFileSync(join(installed!.path!, "../../current.json"), "{");
  expect(await library.verify("fake")).toMatchObject({ ok: false, trees: [{ damage: [{ file: "." }] }] });

  rmSync(join((await library.install("a")).path, "node_modules"), { recursive: true });
  rmSync(join(machine.dir, "cache"), { recursive: true });
  registry.fault(registry.tarballPath(name, "1.0.0"), { status: 500 });
  await expect(library.repair()).rejects.toMatchObject({ code: "REGISTRY_UNREACHABLE" });
  expect(await library.verify("fake")).toMatchObject({ ok: true, trees: [{}] });
});

test("[G7] [F38] a launch heals a file that is loaded late, once, and leaves no second copy", async ({
  machine,
  kandev,
  registry,
}) => {
  await machine.addAgent({ settings: { requires: ["lazy.cjs"] } });
  await release(machine, "2.0.0", { settings: { die: "initialize" } });
  const library = await machine.open();
  const [good, bad] = await kandev.json("install", "fake", "fake@2.0.0");
  await registry.stop();
  for (const { path } of [good, bad]) rmSync(fileIn(path, "lazy.cjs"));
  expect(await kandev.json("probe", "fake")).toMatchObject({ status: "ok" });
  expect(existsSync(good.path)).toBe(false);

  const before = starts(machine);
  await expect(library.probe("fake@2.0.0")).rejects.toMatchObject({ code: "AGENT_EXITED" });
  expect(starts(machine) - before).toBe(2);
});

test("[G5] [F24] prune keeps the effective, previous and running versions and every home", async ({
  machine,
  kandev,
  registry,
}) => {
  const library = await withVersions(machine, "2.0.0", "3.0.0", "4.0.0", "5.0.0");
  const running = kandev.run("fake");
  await running.act("write", { path: "~/notes", text: "mine" });
  for (const version of ["4.0.0", "5.0.0"]) await library.pin("fake", version, { probe: false });
  for (const version of ["2.0.0", "3.0.0"]) await kandev.json("install", `fake@${version}`);
  const look = () => ["data", "cache", "homes/fake"].map((folder) => snapshot(join(machine.dir, folder)));
  const before = look();

  const planned = await kandev.json("prune", "--dry-run");
  expect(look()).toEqual(before);
  expect(planned.dropped.flatMap(({ version }: any) => version ?? [])).toEqual(["2.0.0", "3.0.0"]);
  expect(await kandev.json("prune")).toMatchObject({ dropped: planned.dropped, bytes: planned.bytes });
  expect(stored(machine)).toEqual(["fake-acp@1.0.0", "fake-acp@4.0.0", "fake-acp@5.0.0"]);
  expect(look()[2]).toEqual(before[2]);
  expect(await running.act("import", { file: "lazy.cjs" })).toEqual({ value: "1.0.0" });
  await registry.stop();
  expect(await library.rollback("fake")).toMatchObject({ version: "4.0.0", probe: "passed" });
});

test("[F24] updates and one-off versions leave a bounded store without any prune", async ({ machine }) => {
  const versions = [2, 3, 4, 5, 6, 7].map((major) => `${major}.0.0`);
  const library = await withVersions(machine, ...versions);
  await machine.addAgent({ id: "other" });
  await release(machine, "2.0.0", { name: "other-acp" });
  await library.install("other@2.0.0");
  for (const version of versions) await library.pin("fake", version, { probe: false });
  expect(stored(machine)).toEqual(["fake-acp@6.0.0", "fake-acp@7.0.0", "other-acp@2.0.0"]);
  expect(keptTarballs(machine)).toHaveLength(3);

  for (const major of [1, 2, 3, 4, 5]) await library.plan(`fake@${major}.0.0`);
  expect(stored(machine)).toEqual([...[3, 4, 5, 6, 7].map((major) => `fake-acp@${major}.0.0`), "other-acp@2.0.0"]);
});

test("prune keeps other platforms, a downloaded Node, and the trees of a descriptor that is broken just now", async ({
  machine,
  registry,
}) => {
  const library = await withVersions(machine, "2.0.0");
  const context = readContext({ env: machine.env });
  const descriptor = { id: "fake", name: "fake", adapter: { package: "fake-acp" } };
  for (const version of ["1.0.0", "2.0.0"])
    await ensureTree(treeSpec(descriptor, version, { os: "darwin", cpu: "arm64" }), context);
  const url = registry.serve("/node.tar.gz", packTarball({ node: "#!/bin/sh\n" }));
  await ensureTree(
    {
      source: "archive",
      package: NODE_PACKAGE,
      version: "24.0.0",
      platform: hostPlatform(context),
      url,
      command: "node",
    },
    context,
  );
  const descriptorFile = join(machine.dir, "config/agents/fake.json");

  writeFileSync(descriptorFile, '{ "id": "fa');
  expect((await library.prune()).dropped).toEqual([]);
  describeFake(machine, "1.0.0");
  await library.prune();
  expect(stored(machine)).toEqual(["Node.js@24.0.0", "fake-acp@1.0.0"]);
  rmSync(descriptorFile);
  await library.prune();
  expect(readdirSync(join(machine.dir, "data/store/v1"))).toHaveLength(1);
});

test("a host program's own descriptors keep their trees beside each other, and their pins through a prune", async ({
  machine,
}) => {
  for (const version of ["1.0.0", "2.0.0", "3.0.0"]) await release(machine, version);
  const library = await machine.open();
  const own = (id: string, version: string) => ({ id, name: id, adapter: { package: "fake-acp", version } });
  await library.install(own("one", "1.0.0"));
  await library.install(own("two", "2.0.0"));
  await library.pin(own("two", "2.0.0"), "3.0.0", { probe: false });
  expect(stored(machine)).toHaveLength(3);
  await library.prune();
  expect(stored(machine)).toEqual(["fake-acp@2.0.0", "fake-acp@3.0.0"]);
});

test("[G7] a repair writes only the damaged files, and gives the same tree as an install", async ({
  machine,
  registry,
}) => {
  for (const version of ["1.0.0", "2.0.0"])
    registry.publish({ name: "inner", version, manifest: { bin: { inner: "cli.js" } }, files: { "cli.js": "" } });
  registry.publish({ name: "outer", version: "1.0.0", manifest: { dependencies: { inner: "2.0.0" } } });
  await machine.addAgent({ package: { manifest: { dependencies: { inner: "1.0.0", outer: "1.0.0" } } } });
  const library = await machine.open();
  let { path } = await library.install("fake");
  const digest = await digestTree(path);
  for (const [damaged, intact] of [
    ["outer/node_modules/inner", "outer/package.json"],
    ["outer", "outer/node_modules/inner/package.json"],
    ["inner", "inner/cli.js"],
  ]) {
    const inode = () => statSync(join(path, "node_modules", intact!)).ino;
    const before = inode();
    appendFileSync(join(path, "node_modules", damaged!, "package.json"), " ");
    put(fileIn(path, "added.js"), "x");
    path = (await library.repair("fake", { offline: true })).trees[0]!.path!;
    expect([await digestTree(path), inode()]).toEqual([digest, before]);
    expect(await library.verify()).toMatchObject({ ok: true });
  }
});
