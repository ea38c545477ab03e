import { createHash } from "node:crypto";
import { existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { readContext } from "../../base/context.js";
import { officialNode } from "../../runtime/node/download.js";
import { expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { packTarball } from "../support/registry-tarball.js";

const here = `${process.platform}-${process.arch}`;
const files = [here, `osx-${process.arch}-tar`, "win-x64-zip"];

/** Each "Node" says which one it is in the variable CHOSEN, and is the test's own underneath. */
function mirror({ registry }: Machine, body = `exec '${process.execPath}' "$@"`) {
  const index = [
    { version: "v93.0.0", lts: "Newest", files: ["aix-ppc64"] },
    { version: "v91.0.0", lts: false, files },
    { version: "v90.2.0", lts: "Long", files },
    { version: "v90.1.0", lts: "Long", files },
  ];
  registry.serve("/node-mirror/index.json", JSON.stringify(index));
  for (const { version } of index) {
    const name = `node-${version}-${here}`;
    const archive = packTarball({ [`${name}/bin/node`]: `#!/bin/sh\nexport CHOSEN=${version}\n${body}\n` });
    const sum = createHash("sha256").update(archive).digest("hex");
    registry.serve(`/node-mirror/${version}/${name}.tar.gz`, archive);
    const sums = `${"0".repeat(64)}  node-${version}-win-x64.zip\n${sum}  ${name}.tar.gz\n`;
    registry.serve(`/node-mirror/${version}/SHASUMS256.txt`, sums);
  }
}

const addAgent = (machine: Machine, node = ">=90") => machine.addAgent({ descriptor: { adapter: { node } } });

test("[F14] when no Node fits, the newest long-term release is fetched once, and repaired like any tree", async ({
  machine,
  kandev,
  registry,
}) => {
  mirror(machine);
  await addAgent(machine);
  expect(await kandev.json("show", "fake")).toMatchObject({
    code: "NODE_TOO_OLD",
    hint: expect.stringMatching(/^Run `kandev agent install fake`/),
  });
  expect(registry.requests).toEqual([]);

  await kandev.json("install", "fake");
  registry.requests.length = 0;
  expect(await kandev.json("show", "fake")).toMatchObject({ available: true });
  const [node] = (await kandev.json("run", "fake", "--dry-run")).argv;
  expect(node).toContain(join(machine.dir, "data/store"));

  const whole = readFileSync(node, "utf8");
  truncateSync(node, 5);
  expect((await kandev.act("fake", "report")).env.CHOSEN).toBe("v90.2.0");
  expect(readFileSync((await kandev.json("run", "fake", "--dry-run")).argv[0], "utf8")).toBe(whole);
  expect(registry.requests).toEqual([]);
});

test("[G5] a running agent keeps its downloaded Node through a repair and a prune", async ({ machine, kandev }) => {
  mirror(machine);
  await addAgent(machine);
  const [node] = (await kandev.json("run", "fake", "--dry-run")).argv;
  const agent = kandev.run("fake");
  await agent.initialize();

  put(`${node}-stray`, "added");
  await kandev.json("repair");
  await kandev.json("prune");
  expect(existsSync(node)).toBe(true);

  await agent.close();
  await kandev.json("prune");
  expect(existsSync(node)).toBe(false);
});

test.for([
  ["the mirror fails", /index\.json/, { status: 503 }, "DOWNLOAD_FAILED", "503"],
  ["the index is a web page", /index\.json/, { body: "<html>" }, "INVALID_CONFIG", "not JSON"],
  ["the sums leave the file out", /SHASUMS/, { body: "nothing\n" }, "DOWNLOAD_FAILED", "leave out"],
  ["the archive differs from its sum", /\.tar\.gz/, { alter: true }, "INTEGRITY_MISMATCH", "Node.js@90.2.0"],
] as const)(
  "NODE_TOO_OLD remains, with the cause, when %s",
  async ([, path, fault, cause, words], { machine, kandev, registry }) => {
    mirror(machine);
    await addAgent(machine);
    registry.fault(path, fault);
    expect(await kandev.error("probe", "fake")).toMatchObject({
      code: "NODE_TOO_OLD",
      message: expect.stringContaining(words),
      details: { cause },
    });
    expect(registry.downloads).toEqual([]);
  },
);

test("a build that this system cannot load is not used", async ({ machine, kandev }) => {
  mirror(machine, "echo 'GLIBC_2.99 not found' >&2; exit 1");
  await addAgent(machine);
  expect((await kandev.error("probe", "fake")).message).toContain("does not run on this system: GLIBC_2.99");
});

test("--offline asks no mirror", async ({ machine, kandev, registry }) => {
  mirror(machine);
  await addAgent(machine);
  expect(await kandev.error("probe", "fake", "--offline")).toMatchObject({
    code: "NODE_TOO_OLD",
    details: { cause: "OFFLINE" },
  });
  expect(registry.requests).toEqual([]);
});

test("the build is chosen by range and platform", async ({ machine }) => {
  mirror(machine);
  const context = readContext({ env: machine.env });
  expect(await officialNode((version) => version === "v91.0.0", { os: "win32", cpu: "x64" }, context)).toMatchObject({
    url: `${machine.env.NODEJS_ORG_MIRROR}/v91.0.0/node-v91.0.0-win-x64.zip`,
    command: "node-v91.0.0-win-x64/node.exe",
    sha256: "0".repeat(64),
  });
  await expect(officialNode(() => true, { os: "linux", cpu: "x64", libc: "musl" }, context)).rejects.toThrow(
    "linux-x64-musl",
  );
});
