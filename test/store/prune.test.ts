import { chmodSync, existsSync, readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { findTree } from "../../runtime/store/find.js";
import { bytesAt } from "../../runtime/store/folders.js";
import { listTrees } from "../../runtime/store/inventory.js";
import { entryFolder, primedFolder, receiptPath, storeFolder, turnPath } from "../../runtime/store/layout.js";
import { type PruneOptions, pruneStore } from "../../runtime/store/prune.js";
import { repairTree } from "../../runtime/store/repair.js";
import { snapshot } from "../support/observe.js";
import { expect, put, run, type Store, spec, test } from "./support/store.js";

const prune = (store: Store, options: Partial<PruneOptions> = {}) =>
  pruneStore({ keep: () => false, inUse: [], ...options }, store.context());

test("[G5] [F24] kept and running trees stay with their tarballs and caches, and all else goes", async ({
  store,
  registry,
  machine,
}) => {
  registry.publish({ name: "shared", version: "1.0.0" });
  const trees = [];
  for (const version of ["1.0.0", "2.0.0", "3.0.0"]) {
    store.publishTool({ dependencies: { shared: "1" } }, { version });
    trees.push(await store.ensure(spec({ version })));
    chmodSync(dirname(put(join(primedFolder(store.context()), trees.at(-1)!.digest, "code/cache"), "x")), 0o555);
  }
  const [running, old, kept] = trees;
  await repairTree(running!.spec, store.context());
  await repairTree(kept!.spec, store.context());
  await registry.stop();
  const options = { keep: (tree: any) => tree.spec.version === "3.0.0", inUse: [running!.path] };
  const [before, bytes] = [snapshot(machine.dir), bytesAt(machine.dir)];

  const planned = await prune(store, { ...options, dryRun: true });
  expect(snapshot(machine.dir)).toEqual(before);
  const done = await prune(store, options);

  expect(done).toEqual(planned);
  expect(done.dropped.map(({ kind }) => kind)).toEqual(["tree", "tree", "superseded", "tarball", "cache"]);
  expect(bytes - bytesAt(machine.dir)).toBeGreaterThanOrEqual(done.bytes);
  expect([run(running!), existsSync(old!.path), listTrees(store.context()).length]).toEqual(["1.0.0", false, 1]);
  expect(readdirSync(primedFolder(store.context())).sort()).toEqual([running!.digest, kept!.digest].sort());
  expect(run(await repairTree(kept!.spec, store.context()))).toBe("3.0.0");

  await prune(store);
  expect([readdirSync(storeFolder(store.context())), bytesAt(store.context().dirs.cache)]).toEqual([[], 0]);
});

test("[G5] a tree that a launch takes up at the last moment stays", async ({ store }) => {
  store.publishTool();
  const tree = await store.ensure();
  await prune(store, { inUse: () => (findTree(spec(), store.context()) ? [] : [tree.path]) });
  expect(run(findTree(spec(), store.context())!)).toBe("1.0.0");
});

test("the unfinished folder of another machine stays until it is old", async ({ store }) => {
  const folder = dirname(put(join(entryFolder(spec(), store.context()), "7-1-abcdef-xxxxx/part"), "x"));
  expect((await prune(store)).dropped).toEqual([]);
  utimesSync(folder, 0, 0);
  expect((await prune(store)).dropped).toMatchObject([{ kind: "staging", path: folder, bytes: 1 }]);
});

test("a newer release's tree stays, and so does a tarball that is asked for", async ({ store }) => {
  store.publishTool();
  const { integrity } = store.publishTool({}, { version: "2.0.0" });
  await store.ensure();
  await store.ensure(spec({ version: "2.0.0" }));
  put(receiptPath(entryFolder(spec(), store.context())), { format: 2 });

  expect((await prune(store, { keepTarballs: [integrity] })).dropped).toMatchObject([
    { tree: { spec: { version: "2.0.0" } } },
  ]);
});

test("the turn that a killed process left is cleared away", async ({ store }) => {
  utimesSync(put(join(turnPath(entryFolder(spec(), store.context())), "holder"), ""), 0, 0);
  await prune(store);
  expect(readdirSync(storeFolder(store.context()))).toEqual([]);
});
