import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { builtInAddons } from "../../agents/addons.js";
import { builtInAgents } from "../../agents/catalog.js";
import { shippedVersion } from "../../agents/shipped-versions.js";
import { isWithin } from "../../base/files.js";
import { shippedFile } from "../../base/package-root.js";
import { addonSpec } from "../../runtime/addon-spec.js";
import { storeFolder } from "../../runtime/store/layout.js";
import {
  formatLock,
  lockName,
  lockPath,
  parseLock,
  readLock,
  readShippedLock,
} from "../../runtime/store/lock/files.js";
import { selectPackages } from "../../runtime/store/lock/select.js";
import { treeSpec } from "../../runtime/tree-spec.js";
import { startRegistry } from "../support/registry.js";
import { describe, expect, LINUX, MAC, put, spec, test, versionIn } from "./support/store.js";

const pins = builtInAgents.flatMap((agent) =>
  agent.adapter ? [treeSpec(agent, shippedVersion(agent.adapter)!, LINUX)] : [],
);
const locked = pins.filter((pin) => readShippedLock(pin));

test("[G1] [F45] a pin gives the same tree after newer dependencies appear, and refuses other bytes", async ({
  store,
  registry,
}) => {
  const { path } = registry.publish({ name: "dep", version: "1.0.0" });
  store.publishTool({ dependencies: { dep: "^1" } });
  const first = await store.ensure();
  const wipe = () => {
    for (const folder of [storeFolder(store.context()), store.context().dirs.cache])
      rmSync(folder, { recursive: true });
  };
  registry.publish({ name: "dep", version: "1.0.1" });

  wipe();
  const second = await store.ensure();
  expect([versionIn(second, "dep"), second.digest]).toEqual(["1.0.0", first.digest]);

  wipe();
  registry.publish({ name: "dep", version: "1.0.0", files: { "extra.js": "" } });
  expect(await store.failure()).toMatchObject({
    code: "INTEGRITY_MISMATCH",
    message: expect.stringContaining("dep@1.0.0"),
  });
  expect(registry.downloads).toContain(path);
});

test("[G1] [F35] a lock names no registry, and installs from another whose addresses differ", async ({
  store,
  registry,
}) => {
  await using mirror = await startRegistry({ tarballPath: (name, version) => `/download/${version}/${name}.tgz` });
  for (const one of [registry, mirror]) store.publishTool({}, {}, one);
  await store.ensure();
  expect(readFileSync(lockPath(spec(), store.context()), "utf8")).not.toMatch(/127\.0|http/);
  for (const folder of [storeFolder(store.context()), store.context().dirs.cache]) rmSync(folder, { recursive: true });
  await registry.stop();

  Object.assign(store.env, mirror.env);
  await store.ensure();

  expect(mirror.downloads.at(-1)).toBe("/download/1.0.0/tool.tgz");
});

test("a damaged or newer lock is an error, and is left as it is", async ({ store }) => {
  store.publishTool();
  const path = put(lockPath(spec(), store.context()), '{"format":1,"roots":{"tool":"1.0.0"},"packa');
  expect(await store.failure()).toMatchObject({ code: "STATE_CORRUPT", hint: expect.stringContaining(`rm ${path}`) });
  put(path, { format: 2 });
  expect(await store.failure()).toMatchObject({ code: "STATE_TOO_NEW" });
  expect(readFileSync(path, "utf8")).toBe('{"format":2}');
});

test.for(["git+ssh://git@127.0.0.1:1/a/b.git", "http://127.0.0.1:1/a.tgz", "file:../a"])(
  "a dependency on %s is refused, since no checksum pins it",
  async (address, { store }) => {
    store.publishTool({ dependencies: { outside: address } });
    expect(await store.failure()).toMatchObject({ code: "UNSUPPORTED", message: expect.stringContaining("outside") });
  },
);

describe("[G1] the shipped locks", () => {
  test("are those of the default pins", () => {
    expect(locked.length).toBeGreaterThan(10);
    const addons = builtInAddons.flatMap((addon) => addonSpec(addon) ?? []).filter((pin) => readShippedLock(pin));
    expect(readdirSync(shippedFile("locks")).sort()).toEqual([...locked, ...addons].map(lockName).sort());
  });

  test.for(locked)("cover $package on Linux with publish times, and name no registry", (pin) => {
    const lock = readShippedLock(pin)!;
    expect(selectPackages(lock, pin).gaps).toEqual([]);
    expect(Object.values(lock.packages).filter(({ time }) => !time)).toEqual([]);
    expect(formatLock(lock)).not.toContain("://");
  });

  test.for(locked)("give $package no package twice and none for another system", (pin) => {
    const platforms = [
      { ...LINUX, libc: "musl" },
      { ...LINUX, cpu: "arm64" },
      MAC,
      { os: "win32", cpu: "x64" },
    ] as const;
    for (const platform of platforms) {
      const { packages, gaps } = selectPackages(readShippedLock(pin)!, { ...pin, platform });
      const names = [
        ...packages.filter(({ variant }) => variant).map(({ location }) => location),
        ...gaps.map(({ name }) => name),
      ];
      const families = names.map((name) => name.replace(/-?(musl|gnu|baseline)/g, ""));
      expect(families).toEqual([...new Set(families)]);
      expect(names.filter((name) => !name.replace(/-win(dows)?-/, "-win32-").includes(platform.os))).toEqual([]);
    }
  });

  test("are installed from without resolving, and stand in for a damaged copy", async ({ store, registry }) => {
    const pin = locked[0]!;
    put(lockPath(pin, store.context()), "");
    registry.fault(/./, { status: 500 });

    await store.failure(pin);

    expect(registry.requests.length).toBeGreaterThan(0);
    expect(registry.downloads).toHaveLength(registry.requests.length);
    expect(readLock(pin, store.context())).toEqual(readShippedLock(pin));
    expect(store.warnings()[0]).toContain("using the shipped lock");
  });

  test("are subject to `before` too", async ({ store, registry }) => {
    store.npmrc("before=2001-01-01");
    expect(await store.failure(locked[0]!)).toMatchObject({ code: "VERSION_TOO_YOUNG" });
    expect(registry.downloads).toEqual([]);
  });
});

test("a lock with any value changed is refused, or selects only paths inside the tree", () => {
  const pin = locked.find((one) => Object.keys(readShippedLock(one)!.packages).length < 20)!;
  const text = formatLock(readShippedLock(pin)!);
  const strings = [...text.matchAll(/"[^"]*"/g)];
  const odd = fc.constantFrom(
    "..",
    "../../x",
    "/etc",
    "node_modules/..",
    "node_modules/a/../..",
    "__proto__",
    "",
    "a\\..\\b",
    "node_modules/x",
  );
  fc.assert(
    fc.property(fc.constantFrom(...strings), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })), (found, value) => {
      const changed = text.slice(0, found.index) + JSON.stringify(value) + text.slice(found.index + found[0].length);
      let paths: string[] = [];
      try {
        const { packages } = selectPackages(parseLock(Buffer.from(changed), pin, "test"), pin);
        paths = packages.flatMap(({ location, bin = {} }) => [
          location,
          ...Object.entries(bin)
            .flat()
            .map((part) => `${location}/${part}`),
        ]);
      } catch (error: any) {
        expect(["STATE_CORRUPT", "PLATFORM_PACKAGE_MISSING"]).toContain(error.code);
      }
      expect(paths.filter((path) => !isWithin(join("/tree", path), "/tree/node_modules"))).toEqual([]);
    }),
    { seed: 45, numRuns: 2000 },
  );
});
