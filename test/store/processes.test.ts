import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, readdirSync } from "node:fs";
import { entryFolder, partialFolder } from "../../runtime/store/layout.js";
import { pruneStore } from "../../runtime/store/prune.js";
import { repairTree } from "../../runtime/store/repair.js";
import { verifyTree } from "../../runtime/store/verify.js";
import { until } from "../support/observe.js";
import { useProcesses } from "./support/processes.js";
import { expect, run, spec, test } from "./support/store.js";

const start = useProcesses();
const files = { "big.bin": randomBytes(3_000_000) };

test("[G5] [F23] sixteen cold processes get one tree, and each tarball is downloaded once", async ({
  store,
  registry,
}) => {
  const dep = registry.publish({ name: "dep", version: "1.0.0", files });
  const tool = store.publishTool({ dependencies: { dep: "1" } });

  const trees = await Promise.all(Array.from({ length: 16 }, () => start(store, "ensure", spec()).result));

  expect(trees).toEqual(trees.map(() => trees[0]));
  expect(await verifyTree(trees[0], store.context())).toEqual([]);
  expect(registry.downloads.sort()).toEqual([dep.path, tool.path]);
});

test("[G5] [F5] a killed install holds nobody up, and is swept away", async ({ store, registry }) => {
  store.publishTool({}, { version: "0.9.0" });
  const old = await store.ensure(spec({ version: "0.9.0" }));
  registry.fault(store.publishTool({}, { files }).path, { stall: true, times: 1 });
  const { child, result } = start(store, "ensure", spec());
  await until(() => readdirSync(partialFolder(store.context())).length > 0);
  child.kill("SIGKILL");
  await Promise.all([result, until(() => child.signalCode)]);

  expect([run(await store.ensure()), run(old)]).toEqual(["1.0.0", "0.9.0"]);
  expect(JSON.stringify(store.events)).not.toContain("Waiting");
  expect(readdirSync(entryFolder(spec(), store.context()))).toHaveLength(2);
  expect(readdirSync(partialFolder(store.context()))).toEqual([]);
});

test("[G5] a prune beside an install takes nothing from it", async ({ store, registry }) => {
  registry.publish({ name: "dep", version: "1.0.0" });
  let release = () => {};
  const stall = new Promise<void>((resolve) => {
    release = resolve;
  });
  registry.fault(store.publishTool({ dependencies: { dep: "1" } }, { files }).path, { stall });
  const { result } = start(store, "ensure", spec());
  await until(() => readdirSync(`${partialFolder(store.context())}/..`).length > 1);

  expect((await pruneStore({ keep: () => false, inUse: [] }, store.context())).dropped).toEqual([]);
  release();

  expect(run(await result)).toBe("1.0.0");
  expect(run(await repairTree(spec(), store.context({ offline: true })))).toBe("1.0.0");
});

test("a read-only store gives out its intact trees, and says why it installs no other", async ({ store, machine }) => {
  for (const version of ["1.0.0", "2.0.0"]) store.publishTool({}, { version });
  const tree = await store.ensure();
  store.env.DRIVER_UNPRIVILEGED = "1";
  chmodSync(machine.root, 0o755);
  execFileSync("chmod", ["-R", "a+rX,a-w", machine.dir]);

  const results = await Promise.all(
    ["1.0.0", "2.0.0"].map((version) => start(store, "ensure", spec({ version })).result),
  );
  execFileSync("chmod", ["-R", "u+w", machine.dir]);

  expect(results).toMatchObject([{ path: tree.path }, { code: "NOT_WRITABLE" }]);
});
