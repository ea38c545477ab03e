import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { isWithin } from "../../base/files.js";
import { unpackArchive } from "../../runtime/store/build/unpack-archive.js";
import { Writer } from "../../runtime/store/build/writer.js";
import { repairTree } from "../../runtime/store/repair.js";
import { digestOf, digestTree } from "../../runtime/store/scan.js";
import type { ArchiveTreeSpec } from "../../runtime/store/tree.js";
import { verifyTree } from "../../runtime/store/verify.js";
import type { TestRegistry } from "../support/registry.js";
import { type PackedFile, packTar, packTarball } from "../support/registry-tarball.js";
import { describe, expect, LINUX, put, read, test } from "./support/store.js";

const PROGRAM = "#!/bin/sh\necho archived\n";
const files = {
  "./app/": "",
  "./app/lib/real": PROGRAM,
  "./app/bin/tool": { symlink: "../lib/real" },
  "app/copy": { hardlink: "./app/lib/real" },
};
/** Made with `tar -cjf` and `zip -ry` of app/lib/real and the link app/bin/tool. */
const sample = (name: string) => readFileSync(new URL(`support/${name}`, import.meta.url));

function served(
  registry: TestRegistry,
  bytes: Uint8Array | string,
  changes: Partial<ArchiveTreeSpec> = {},
): ArchiveTreeSpec {
  const [url, sha256] = [registry.serve("/download", bytes), createHash("sha256").update(bytes).digest("hex")];
  return {
    source: "archive",
    package: "tool",
    version: "1",
    platform: LINUX,
    command: "./app/bin/tool",
    url,
    sha256,
    ...changes,
  };
}

test.for([
  ["tar.gz", packTarball(files)],
  ["tar", packTar(files)],
  ["tar.bz2", sample("app.tar.bz2")],
  ["zip", sample("app.zip")],
  ["bare program", PROGRAM],
] as const)("[G5] [G7] a %s is installed, verified and repaired offline", async ([, bytes], { store, registry }) => {
  const wanted = served(registry, bytes);
  const tree = await store.ensure(wanted);
  expect([read(tree, "app/bin/tool"), tree.programs.main?.kind]).toEqual([PROGRAM, "native"]);
  expect(await verifyTree(tree, store.context())).toEqual([]);

  await registry.stop();
  rmSync(join(tree.path, tree.programs.main!.file));
  expect(read(await store.ensure(wanted), "app/bin/tool")).toBe(PROGRAM);
});

test("a wrong checksum is refused", async ({ store, registry }) => {
  expect(await store.failure(served(registry, PROGRAM, { sha256: "0".repeat(64) }))).toMatchObject({
    code: "INTEGRITY_MISMATCH",
  });
});

test("a missing checksum is recorded from the first good download, and enforced without the cache", async ({
  store,
  registry,
}) => {
  const wanted = served(registry, "<html>Sign in</html>", { sha256: undefined });
  expect(await store.failure(wanted)).toMatchObject({ code: "INSTALL_FAILED" });
  registry.serve("/download", packTarball({ "README.md": "Moved" }));
  expect(await store.failure(wanted)).toMatchObject({
    code: "INSTALL_FAILED",
    message: expect.stringContaining("app/bin/tool"),
  });
  registry.serve("/download", PROGRAM);
  await store.ensure(wanted);

  rmSync(store.context().dirs.cache, { recursive: true });
  registry.serve("/download", `${PROGRAM}# changed`);
  await expect(repairTree(wanted, store.context())).rejects.toMatchObject({ code: "INTEGRITY_MISMATCH" });
});

test.for(["app.tar.bz2", "app.zip", "tar.gz", "tar"])(
  "a truncated %s is a clear error",
  async (name, { store, registry }) => {
    const whole =
      name === "tar" ? packTar({ a: "a".repeat(4000) }) : name === "tar.gz" ? packTarball(files) : sample(name);
    const failure = await store.failure(served(registry, whole.subarray(0, whole.length >> 1)));
    expect(failure).toMatchObject({ code: "INSTALL_FAILED", message: expect.stringContaining("cannot be unpacked") });
  },
);

describe("[G5] what leaves its folder is refused:", () => {
  const cases: [string, PackedFile][] = [
    ["package/../../outside", "x"],
    ["/outside", "x"],
    ["package\\..\\..\\outside", "x"],
    ["C:/outside", "x"],
    ["package/link", { symlink: "../../outside" }],
    ["package/link", { symlink: "/outside" }],
    ["package/link", { hardlink: "../outside" }],
  ];

  test.for(cases)("%s %j, in a package and in an archive", async (entry, { store, registry }) => {
    const tarball = packTarball([["package/cli.js", ""], entry]);
    store.publishTool({}, { tarball });
    expect(await store.failure()).toMatchObject({ code: "UNSAFE_ARCHIVE" });
    expect(await store.failure(served(registry, tarball))).toMatchObject({ code: "UNSAFE_ARCHIVE" });
  });

  test.for([
    ["app/lib/real", "../../a/real"],
    ["../lib/real", "../../../xx"],
  ])("%s changed to %s in a zip", async ([from, to], { store, registry }) => {
    const bytes = Buffer.from(sample("app.zip").toString("latin1").replaceAll(from!, to!), "latin1");
    expect(await store.failure(served(registry, bytes))).toMatchObject({ code: "UNSAFE_ARCHIVE" });
  });

  test("any mix of entries and links is refused, or stays inside and is recorded rightly", async ({ machine }) => {
    const part = fc.oneof({ weight: 8, arbitrary: fc.constantFrom("a", "b", "c", ".") }, fc.constantFrom("..", ""));
    const path = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/") || "a");
    const target = fc
      .array(fc.constantFrom("a", "b", ".", ".."), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join("/"));
    const file = fc.oneof(fc.constant(""), fc.record({ symlink: target }), fc.record({ hardlink: path }));
    const [yard, root] = [join(machine.root, "yard"), join(machine.root, "yard/tree")];
    let unpacked = 0;
    const property = fc.asyncProperty(fc.array(fc.tuple(path, file), { maxLength: 4 }), async (entries) => {
      rmSync(yard, { recursive: true, force: true });
      const writer = new Writer(root, "tool@1");
      const archive = put(join(yard, "archive"), packTarball([["first", "x"], ...entries]));
      const failure = await unpackArchive(archive, "tool", writer).catch((error) => error);
      expect(readdirSync(yard)).toEqual(["archive", "tree"]);
      if (failure) return void expect(failure.code).toBe("UNSAFE_ARCHIVE");
      unpacked++;
      expect(await digestTree(root)).toBe(digestOf([...writer.files.values()]));
      const reachable = [...writer.files.keys()].map((name) => join(root, name)).filter(existsSync);
      expect(reachable.filter((name) => !isWithin(realpathSync.native(name), root))).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
    expect(unpacked).toBeGreaterThan(30);
  });
});

test("[G12] a receipt with a password in its address is for its owner's eyes only", async ({ store, registry }) => {
  const plain = served(registry, PROGRAM, { command: "tool" });
  const tree = await store.ensure({ ...plain, url: plain.url.replace("://", "://me:made-up-password@") });
  expect(statSync(join(tree.path, "../../current.json")).mode & 0o077).toBe(0);
});
