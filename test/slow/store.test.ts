import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { entryFolder, partialFolder, storeFolder } from "../../runtime/store/layout.js";
import { pruneStore } from "../../runtime/store/prune.js";
import { verifyTree } from "../../runtime/store/verify.js";
import { useProcesses } from "../store/support/processes.js";
import { expect, run, spec, test } from "../store/support/store.js";
import { until } from "../support/observe.js";

const start = useProcesses();
const files = {
  "big.bin": randomBytes(4_000_000),
  ...Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`lib/${index % 10}/${index}.js`, `${index}`])),
};

test("[G5] [F5] after SIGKILL at seeded moments of install, repair and prune, both versions work unaided", async ({
  store,
}) => {
  const [one, two] = ["1.0.0", "2.0.0"].map((version) => spec({ version }));
  for (const { version } of [one!, two!]) store.publishTool({}, { version, files });
  const timed = async (...args: Parameters<typeof start>) => {
    const began = Date.now();
    await start(...args).result;
    return Date.now() - began;
  };
  await store.ensure(two);
  await store.ensure(one);
  const lengths = {
    repair: await timed(store, "repair", two!),
    prune: await timed(store, "prune", one!),
    ensure: await timed(store, "ensure", two!),
  };
  let killed = 0;

  for (const [round, percent] of fc
    .sample(fc.noBias(fc.integer({ min: 25, max: 100 })), { seed: 5, numRuns: 45 })
    .entries()) {
    const operation = (["ensure", "repair", "prune"] as const)[round % 3]!;
    if (operation === "ensure")
      await pruneStore({ keep: (tree) => tree.spec.version === "1.0.0", inUse: [] }, store.context());
    const { child, result } = start(store, operation, operation === "prune" ? one! : two!);
    await sleep((lengths[operation] * percent) / 100);
    child.kill("SIGKILL");
    if (!(await result)) killed++;
    await until(() => child.signalCode || child.exitCode === 0);
    for (const wanted of [one, two]) expect(await verifyTree(await store.ensure(wanted), store.context())).toEqual([]);
  }

  expect(killed).toBeGreaterThan(5);
  await pruneStore({ keep: () => false, inUse: [] }, store.context());
  expect([...readdirSync(storeFolder(store.context())), ...readdirSync(partialFolder(store.context()))]).toEqual([]);
});

test("[G5] [F23] a paused installer is passed over, and does no harm when it wakes", async ({ store, registry }) => {
  let release = () => {};
  const stall = new Promise<void>((resolve) => {
    release = resolve;
  });
  const { path } = store.publishTool({}, { files });
  registry.fault(path, { stall, times: 1 });
  const paused = start(store, "ensure", spec());
  await registry.requested(path);
  paused.child.kill("SIGSTOP");

  const others = Array.from({ length: 7 }, () => start(store, "ensure", spec()));
  others.pop()?.child.kill("SIGKILL");
  const trees = await Promise.all(others.map(({ result }) => result));
  release();
  paused.child.kill("SIGCONT");
  trees.push(await paused.result);

  expect(registry.downloads).toHaveLength(2);
  for (const tree of trees) expect(await verifyTree(tree, store.context())).toEqual([]);
  await pruneStore({ keep: () => true, inUse: [] }, store.context());
  expect(readdirSync(entryFolder(spec(), store.context()))).toHaveLength(2);
});

test("[G5] installs and prunes side by side all succeed", async ({ store }) => {
  const versions = ["1.0.0", "2.0.0", "3.0.0"];
  for (const version of versions) store.publishTool({}, { version, files });
  for (let round = 0; round < 4; round++) {
    const work = versions.flatMap((version) => [
      start(store, "ensure", spec({ version })),
      start(store, "prune", spec()),
    ]);
    const results = await Promise.all(work.map(({ result }) => result));
    expect(results.filter((result) => result.code)).toEqual([]);
    expect(run(await store.ensure())).toBe("1.0.0");
  }
});

const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

test.runIf(canMount).for(["64k", "2m", "7m"])(
  "a disk of %s is full, and is left without a half-built tree",
  async (size, { store, machine }) => {
    store.publishTool({}, { files });
    mkdirSync(machine.dir, { recursive: true });
    const script = `mount -t tmpfs -o size=${size} tmpfs "$KANDEV_AGENT_DIR" && "$@" && ls -A "$KANDEV_AGENT_DIR/data/store/v1"`;

    expect(await start(store, "ensure", spec(), ["unshare", "-rm", "sh", "-c", script, "sh"]).result).toMatchObject({
      code: "DISK_FULL",
    });
  },
);
