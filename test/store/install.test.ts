import { cpSync, existsSync, readdirSync, readlinkSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { hostPlatform } from "../../base/platform.js";
import { nodeRangeOf } from "../../runtime/store/engines.js";
import { fetchTarballs } from "../../runtime/store/fetch.js";
import { findTree } from "../../runtime/store/find.js";
import { listTrees } from "../../runtime/store/inventory.js";
import { storeFolder } from "../../runtime/store/layout.js";
import { digestTree } from "../../runtime/store/scan.js";
import { verifyTree } from "../../runtime/store/verify.js";
import { isRunning, snapshot, until } from "../support/observe.js";
import { binary, describe, expect, MAC, read, run, spec, test, variants, versionIn } from "./support/store.js";

test("a tree holds nested versions, aliases, bundled packages, peers and bins", async ({ store, registry }) => {
  for (const version of ["1.0.0", "2.0.0"]) registry.publish({ name: "@s/leaf", version });
  registry.publish({ name: "peer", version: "1.0.0" });
  const manifest = { bin: { helper: "./h.sh" }, dependencies: { "@s/leaf": "1" }, peerDependencies: { peer: "*" } };
  registry.publish({
    name: "helper",
    version: "1.0.0",
    manifest,
    files: { "h.sh": { content: "#!/bin/sh", mode: 0o644 } },
  });
  store.publishTool(
    {
      dependencies: { "@s/leaf": "2", helper: "1", old: "npm:@s/leaf@1", inside: "1" },
      bundleDependencies: ["inside"],
    },
    { files: { "node_modules/inside/package.json": '{"version":"1.2.3"}', [`${"deep/".repeat(60)}é.txt`]: "" } },
  );

  const tree = await store.ensure();

  expect(run(tree)).toBe("1.0.0");
  const folders = ["@s/leaf", "helper/node_modules/@s/leaf", "old", "tool/node_modules/inside", "peer"];
  expect(folders.map((folder) => versionIn(tree, folder))).toEqual(["2.0.0", "1.0.0", "1.0.0", "1.2.3", "1.0.0"]);
  expect(readlinkSync(join(tree.path, "node_modules/.bin/helper"))).toBe("../helper/h.sh");
  expect(statSync(join(tree.path, "node_modules/.bin/helper")).mode & 0o100).toBeTruthy();
  expect(registry.downloads.toSorted()).toEqual([...new Set(registry.downloads)].sort());
  expect(await digestTree(tree.path)).toBe(tree.digest);
  expect(store.events.at(-1)).toMatchObject({ type: "download", label: "tool@1.0.0", done: 6, total: 6 });
  expect(existsSync(join((await store.ensure(spec({ omitPeers: true }))).path, "node_modules/peer"))).toBe(false);
});

test("[G7] [F6] an installed tree is found with no request and no write", async ({ store, registry, machine }) => {
  store.publishTool();
  const tree = await store.ensure();
  const before = snapshot(machine.dir);
  registry.requests.length = 0;

  expect(await store.ensure()).toEqual(tree);
  expect(findTree(spec({ scripts: [], companions: undefined }), store.context())?.path).toBe(tree.path);
  expect(findTree(spec({ platform: MAC }), store.context())).toBeUndefined();
  expect(registry.requests).toEqual([]);
  expect(snapshot(machine.dir)).toEqual(before);
});

test("an update downloads only what changed", async ({ store, registry }) => {
  registry.publish({ name: "same", version: "1.0.0" });
  for (const version of ["1.0.0", "1.1.0"]) store.publishTool({ dependencies: { same: "1" } }, { version });
  await store.ensure();
  registry.requests.length = 0;

  await store.ensure(spec({ version: "1.1.0" }));

  expect(registry.downloads).toEqual(["/tool/-/tool-1.1.0.tgz"]);
  expect(listTrees(store.context()).map((tree) => run(tree))).toEqual(["1.0.0", "1.1.0"]);
});

test("a program's kind comes from its file, and one that is not there is left out", async ({ store }) => {
  const files = {
    a: "#!/usr/bin/env -S node --flag\n",
    "b.js": binary("b"),
    c: "#!/bin/sh\nnode",
    "d.exe": { ...binary("d"), mode: 0o644 },
  };
  store.publishTool({ bin: { tool: "cli.js", a: "a", b: "b.js", c: "c" } }, { files });
  const programs = {
    main: {},
    a: { bin: "a" },
    b: { bin: "b" },
    c: { bin: "c" },
    d: { files: ["x/*", "t*/d{,.exe}"] },
    e: { files: ["e"] },
  };

  const tree = await store.ensure(spec({ programs }));

  const kinds = Object.fromEntries(Object.entries(tree.programs).map(([name, { kind }]) => [name, kind]));
  expect(kinds).toEqual({ main: "node", a: "node", b: "native", c: "native", d: "native" });
  expect(statSync(join(tree.path, tree.programs.d!.file)).mode & 0o100).toBeTruthy();
});

test("a package without the program fails, names its bins and leaves nothing", async ({ store }) => {
  store.publishTool({ bin: { one: "cli.js", two: "other.js" } });

  expect(await store.failure()).toMatchObject({ code: "INSTALL_FAILED", message: expect.stringContaining("one, two") });
  expect(readdirSync(storeFolder(store.context()))).toEqual([]);
});

test("a tree for Windows gets command files in place of links", async ({ store }) => {
  store.publishTool();
  const tree = await store.ensure(spec({ platform: { os: "win32", cpu: "x64" } }));
  expect(read(tree, "node_modules/.bin/tool.cmd")).toBe('@node "%~dp0\\..\\tool\\cli.js" %*\r\n');
});

test("the Node range of all top packages is known before any download", async ({ store, registry }) => {
  store.publishTool({ engines: { node: "^20 || ^22" } });
  registry.publish({ name: "friend", version: "1.0.0", manifest: { engines: { node: ">=21" } } });
  const pair = spec({ companions: { friend: "1.0.0" } });
  const { satisfies } = await import("semver");

  expect(await nodeRangeOf(pair, store.context({ offline: true }))).toBeUndefined();
  const range = await nodeRangeOf(pair, store.context());

  expect(["20.1.0", "22.1.0", "24.0.0"].map((node) => satisfies(node, range!))).toEqual([false, true, false]);
  expect(registry.downloads).toEqual([]);
  await fetchTarballs(pair, store.context());
  expect(await nodeRangeOf(pair, store.context({ offline: true }))).toBe(range);
  expect((await store.ensure(pair)).node).toBe(range);
});

test("tarballs and a lock fetched for another platform install offline elsewhere", async ({
  store,
  registry,
  machine,
}) => {
  store.publishTool(variants("darwin-arm64", "linux-x64"));
  for (const variant of ["darwin-arm64", "linux-x64"]) store.publishVariant(variant);
  expect(await fetchTarballs(spec({ platform: MAC }), store.context())).toHaveLength(2);
  await registry.stop();
  cpSync(machine.dir, join(machine.root, "other"), { recursive: true });
  rmSync(machine.dir, { recursive: true });
  store.env.KANDEV_AGENT_DIR = join(machine.root, "other");

  const tree = await store.ensure(spec({ platform: MAC }), { offline: true });

  expect(read(tree, "node_modules/tool-darwin-arm64/bin/tool")).toContain("darwin-arm64");
  expect(await store.failure(spec(), { offline: true })).toMatchObject({
    code: "OFFLINE",
    message: expect.stringContaining("tool-linux-x64"),
  });
});

describe("[G6] [F16] install scripts", () => {
  const here = (store: { context(): any }, scripts: string[]) =>
    spec({ platform: hostPlatform(store.context()), scripts });

  test("run only for the named package, in a clean environment, and their result is hashed", async ({
    store,
    registry,
    machine,
  }) => {
    const marker = join(machine.root, "marker");
    registry.publish({ name: "sly", version: "1.0.0", manifest: { scripts: { postinstall: `touch ${marker}` } } });
    const postinstall = `env > env.txt; touch "$HOME/litter"; echo 'console.log("real")' > cli.js; sleep 600 & echo $! > pid`;
    store.publishTool({ dependencies: { sly: "1" }, scripts: { postinstall } });
    store.env.SECRET_KEY = "hidden";

    expect(run(await store.ensure(here(store, [])))).toBe("1.0.0");
    const tree = await store.ensure(here(store, ["tool"]));

    expect(run(tree)).toBe("real");
    expect(read(tree, "node_modules/tool/env.txt")).not.toMatch(/hidden|NPM_CONFIG_REGISTRY/);
    expect([marker, join(machine.home, "litter")].filter(existsSync)).toEqual([]);
    expect(await verifyTree(tree, store.context())).toEqual([]);
    await until(() => !isRunning(Number(read(tree, "node_modules/tool/pid"))));
  });

  test("that fail leave no tree, and their output is shown", async ({ store }) => {
    store.publishTool({ scripts: { install: "echo no compiler >&2; exit 3" } });
    const wanted = here(store, ["tool"]);

    expect(await store.failure(wanted)).toMatchObject({
      code: "INSTALL_FAILED",
      message: expect.stringMatching(/code 3\nno compiler/),
    });
    expect(findTree(wanted, store.context())).toBeUndefined();
  });

  test("[G12] that fail show no password of the proxy", async ({ store }) => {
    store.publishTool({ scripts: { install: "echo via $HTTPS_PROXY; exit 1" } });
    Object.assign(store.env, { HTTPS_PROXY: "http://me:made-up-password@127.0.0.1:9", NO_PROXY: "*" });

    expect((await store.failure(here(store, ["tool"]))).message).toContain("via http://***@127.0.0.1:9");
  });

  test("that compile a module tie the tree to that major version of Node", async ({ store }) => {
    store.publishTool({ scripts: { install: "touch addon.node" } });
    expect((await store.ensure(here(store, ["tool"]))).node).toBe(`${process.versions.node.split(".")[0]}.x`);
  });

  test("are refused for another platform than this one", async ({ store }) => {
    store.publishTool({ scripts: { install: "true" } });
    expect(await store.failure(spec({ platform: { os: "sunos", cpu: "x64" }, scripts: ["tool"] }))).toMatchObject({
      code: "UNSUPPORTED",
    });
  });
});
