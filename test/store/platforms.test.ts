import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findTree } from "../../runtime/store/find.js";
import { lockPath, readLock } from "../../runtime/store/lock/files.js";
import type { Tree } from "../../runtime/store/tree.js";
import { binary, describe, expect, LINUX, MAC, read, spec, test, variants, versionIn } from "./support/store.js";

const variantsIn = (tree: Tree) =>
  readdirSync(join(tree.path, "node_modules")).flatMap((name) => (name.startsWith("tool-") ? [name.slice(5)] : []));

test("[G6] [F17] each target gets only its own libc, fresh and from the lock", async ({ store, registry }) => {
  store.publishTool(variants("linux-x64-a", "linux-x64-b", "darwin-arm64"));
  store.publishVariant("linux-x64-a", { libc: ["glibc"] });
  store.publishVariant("linux-x64-b", { libc: ["musl"] });
  store.publishVariant("darwin-arm64");

  expect(variantsIn(await store.ensure())).toEqual(["linux-x64-a"]);
  registry.fault(/^\/[^/]*$/, { status: 500 });
  expect(variantsIn(await store.ensure(spec({ platform: { ...LINUX, libc: "musl" } })))).toEqual(["linux-x64-b"]);
  expect(variantsIn(await store.ensure(spec({ platform: MAC })))).toEqual(["darwin-arm64"]);
});

test("[F17] names choose among musl and baseline variants that declare no difference", async ({ store }) => {
  const all = ["linux-x64", "linux-x64-baseline", "linux-x64-musl", "linux-x64-baseline-musl"];
  store.publishTool(variants(...all));
  for (const variant of all) store.publishVariant(variant);

  const chosen = [];
  for (const libc of ["glibc", "musl"] as const) {
    for (const baseline of [false, true]) {
      chosen.push(
        variantsIn(await store.ensure(spec({ baselineSuffix: "-baseline", platform: { ...LINUX, libc, baseline } }))),
      );
    }
  }
  expect(chosen).toEqual(all.map((variant) => [variant]));
});

describe("[G6] [F3] a platform package", () => {
  test("behind an alias fails the install by name until it can be had", async ({ store, registry }) => {
    store.publishTool({ optionalDependencies: { "tool-linux-x64": "npm:tool@1.0.0-linux-x64" } });
    const fails = async (code: string) => {
      expect(await store.failure()).toMatchObject({ code, message: expect.stringContaining("tool@1.0.0-linux-x64") });
      expect(findTree(spec(), store.context())).toBeUndefined();
      expect(existsSync(lockPath(spec(), store.context()))).toBe(false);
    };
    await fails("PLATFORM_PACKAGE_MISSING");

    const manifest = { os: ["linux"], cpu: ["x64"] };
    const { path } = registry.publish({
      name: "tool",
      version: "1.0.0-linux-x64",
      manifest,
      files: { tool: binary("real") },
    });
    const faults = [
      [{ status: 404 }, "PLATFORM_PACKAGE_MISSING"],
      [{ status: 500 }, "REGISTRY_UNREACHABLE"],
      [{ cut: true }, "REGISTRY_UNREACHABLE"],
    ] as const;
    for (const [fault, code] of faults) {
      registry.fault(path, fault);
      await fails(code);
      registry.clearFaults();
    }

    expect(read(await store.ensure(), "node_modules/tool-linux-x64/tool")).toContain("real");
  });

  test("that the publisher never made fails the install", async ({ store }) => {
    store.publishTool(variants("darwin-arm64", "win32-x64"));
    for (const variant of ["darwin-arm64", "win32-x64"]) store.publishVariant(variant);
    expect(await store.failure()).toMatchObject({
      code: "PLATFORM_PACKAGE_MISSING",
      message: "tool@1.0.0 has no build for linux-x64-glibc",
    });
  });

  test("[G1] [F35] that the lock lacks is added on its platform, and all else stays pinned", async ({
    store,
    registry,
  }) => {
    registry.publish({ name: "dep", version: "1.0.0" });
    store.publishTool({ dependencies: { dep: "*" }, ...variants("linux-x64", "darwin-arm64") });
    store.publishVariant("linux-x64");
    // A mirror's entry for a version that it does not hold.
    registry.packuments.set("tool-darwin-arm64", {
      name: "tool-darwin-arm64",
      versions: { "1.0.0": {} },
      time: {},
      "dist-tags": {},
    });
    await store.ensure();
    const mac = spec({ platform: MAC });
    expect(await store.failure(mac)).toMatchObject({
      code: "PLATFORM_PACKAGE_MISSING",
      message: expect.stringContaining("tool-darwin-arm64@1.0.0"),
    });

    registry.publish({ name: "dep", version: "2.0.0" });
    store.publishVariant("darwin-arm64", { dependencies: { dep: "2" } });
    const tree = await store.ensure(mac);

    expect(["dep", "tool-darwin-arm64/node_modules/dep"].map((folder) => versionIn(tree, folder))).toEqual([
      "1.0.0",
      "2.0.0",
    ]);
    expect(readLock(mac, store.context())?.packages["node_modules/tool"]?.gaps).toEqual({});
  });
});

test("an optional package that is for no platform is left out only if it does not exist", async ({
  store,
  registry,
}) => {
  store.publishTool({ optionalDependencies: { extra: "1" } });
  registry.fault("/extra", { status: 500, times: 1 });

  expect(await store.failure()).toMatchObject({ code: "REGISTRY_UNREACHABLE" });
  await store.ensure();
  expect(store.warnings()).toEqual([expect.stringContaining("Leaving out the optional package extra")]);
});

test("an optional package goes with the platform package that it requires", async ({ store, registry }) => {
  store.publishTool({ optionalDependencies: { watcher: "1" } });
  registry.publish({ name: "watcher", version: "1.0.0", manifest: { dependencies: { "tool-darwin-arm64": "1" } } });
  store.publishVariant("darwin-arm64");

  expect(readdirSync(join((await store.ensure()).path, "node_modules"))).toEqual([".bin", "tool"]);
  expect(versionIn(await store.ensure(spec({ platform: MAC })), "watcher")).toBe("1.0.0");
});
