import { chmodSync, cpSync, existsSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findTree, looksIntact } from "../../runtime/store/find.js";
import { buildOf, entryFolder, listingPath, receiptPath } from "../../runtime/store/layout.js";
import { repairTree } from "../../runtime/store/repair.js";
import { tarballPath } from "../../runtime/store/tarballs.js";
import { verifyTree } from "../../runtime/store/verify.js";
import { binary, describe, expect, put, read, run, type Store, spec, test, variants } from "./support/store.js";

const NATIVE = "node_modules/tool-linux-x64/bin/tool";

function install(store: Store) {
  store.publishTool(variants("linux-x64"), { files: { "lazy.js": "1" } });
  store.publishVariant("linux-x64");
  return store.ensure();
}

describe("[G7] [F38] with the registry down", () => {
  test.for([
    ["deleted", (path: string) => rmSync(path), "missing"],
    ["truncated", (path: string) => truncateSync(path, 4), "altered"],
    ["altered", (path: string) => writeFileSync(path, binary("linux-x65").content), "altered"],
    ["made plain", (path: string) => chmodSync(path, 0o644), "not executable"],
  ] as const)(
    "a native binary that was %s is named, and repaired unasked",
    async ([, damage, problem], { store, registry }) => {
      const tree = await install(store);
      await registry.stop();
      damage(join(tree.path, NATIVE));
      expect(await verifyTree(tree, store.context())).toEqual([{ file: NATIVE, problem }]);

      const repaired = await store.ensure();

      expect([repaired.digest, await verifyTree(repaired, store.context())]).toEqual([tree.digest, []]);
      expect(store.warnings()).toEqual([expect.stringContaining("damaged")]);
      expect((await store.ensure()).path).toBe(repaired.path);
    },
  );

  test("[G5] [F34] a repair builds another folder, and the old one stays", async ({ store, registry }) => {
    const tree = await install(store);
    await registry.stop();
    put(join(tree.path, "node_modules/tool/lazy.js"), "2");
    put(join(tree.path, "node_modules/planted/index.js"), "");
    rmSync(join(tree.path, "node_modules/.bin/tool"));
    expect(await verifyTree(tree, store.context())).toEqual([
      { file: "node_modules/.bin/tool", problem: "missing" },
      { file: "node_modules/planted/index.js", problem: "added" },
      { file: "node_modules/tool/lazy.js", problem: "altered" },
    ]);

    const repaired = await repairTree(spec(), store.context());

    expect([tree, repaired].map((one) => read(one, "node_modules/tool/lazy.js"))).toEqual(["2", "1"]);
    expect(findTree(spec(), store.context())?.path).toBe(repaired.path);
  });

  test.for(["", "[]", '{"format":1,"build":"../x"}'])(
    "a receipt that reads `%s` is rebuilt",
    async (text, { store, registry }) => {
      await install(store);
      await registry.stop();
      put(receiptPath(entryFolder(spec(), store.context())), text);

      expect(run(await store.ensure())).toBe("1.0.0");
      expect(store.warnings()).toEqual([expect.stringContaining("receipt")]);
    },
  );

  test("a repair that fails leaves the tree as it was", async ({ store, registry }) => {
    const tree = await install(store);
    await registry.stop();
    rmSync(store.context().dirs.cache, { recursive: true });

    await expect(repairTree(spec(), store.context())).rejects.toMatchObject({ code: "REGISTRY_UNREACHABLE" });
    expect((await store.ensure()).path).toBe(tree.path);
  });
});

test("[F38] only a tarball that is itself damaged is downloaded again", async ({ store, registry }) => {
  await install(store);
  const { integrity, path } = store.publishVariant("linux-x64");
  truncateSync(tarballPath(integrity, store.context()), 150);
  registry.requests.length = 0;

  expect(await verifyTree(await repairTree(spec(), store.context()), store.context())).toEqual([]);
  expect(registry.requests.map((request) => request.path)).toEqual([path]);
});

test("[F11] repair works on an empty store", async ({ store }) => {
  store.publishTool();
  expect(run(await repairTree(spec(), store.context()))).toBe("1.0.0");
});

test("a newer release's receipt is an error, and its tree stays", async ({ store }) => {
  const tree = await install(store);
  put(receiptPath(entryFolder(spec(), store.context())), { format: 2 });
  expect(await store.failure()).toMatchObject({ code: "STATE_TOO_NEW" });
  expect(existsSync(tree.path)).toBe(true);
});

test("damage is seen without the file list", async ({ store }) => {
  const tree = await install(store);
  put(listingPath(buildOf(tree.path)), "{");
  expect(await verifyTree(tree, store.context())).toEqual([]);
  rmSync(join(tree.path, NATIVE));
  expect(await verifyTree(tree, store.context())).toEqual([{ file: ".", problem: "altered" }]);
});

test("a copied store is hashed once, and damage after that is still seen", async ({ store, machine }) => {
  await install(store);
  store.env.KANDEV_AGENT_DIR = join(machine.root, "copy");
  cpSync(machine.dir, store.env.KANDEV_AGENT_DIR, { recursive: true, verbatimSymlinks: true });
  const tree = findTree(spec(), store.context())!;

  await expect(looksIntact(tree, store.context())).resolves.toBe(true);
  expect(looksIntact(tree, store.context())).toBe(true);
  expect(readdirSync(entryFolder(spec(), store.context()))).toHaveLength(2);
  writeFileSync(join(tree.path, NATIVE), binary("linux-x65").content);
  expect(await looksIntact(tree, store.context())).toBe(false);
});
