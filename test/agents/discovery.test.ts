import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { isRunning, snapshot, until } from "../support/observe.js";

const native = { command: "tool", acp: [], check: { args: ["--version"], startsWith: "Tool" } };
const describeTool = (machine: Machine, more = {}, id = "tool") =>
  machine.addDescriptor({ id, name: id, native: { ...native, ...more } });
const saying = (path: string, output: string) => put(path, `#!/bin/sh\nprintf '${output}'\n`);
const stateOf = async (machine: Machine) => (await machine.open()).show("tool");

describe("discovery", () => {
  test("missing, wrong program, too old and timed out are told apart", async ({ machine, kandev }) => {
    for (const id of ["missing", "wrong", "old"]) describeTool(machine, { command: id, minimum: "2.0.0" }, id);
    describeTool(machine, { command: "slow", check: { args: [], timeoutSeconds: 0.3 } }, "slow");
    saying(join(machine.bin, "wrong"), "Another 9.0.0");
    saying(join(machine.bin, "old"), "Tool 1.99.0");
    put(join(machine.bin, "slow"), "#!/bin/sh\nexec sleep 100\n");

    const library = await machine.open();
    const failures = ["missing", "wrong", "old", "slow"].map((id) => library.probe(id).catch((error) => error));
    expect(await Promise.all(failures)).toMatchObject([
      { code: "NATIVE_CLI_MISSING", details: { state: "missing" }, message: expect.stringContaining(machine.bin) },
      { code: "NATIVE_CLI_MISSING", details: { state: "wrong_program" }, message: expect.stringContaining("Another") },
      { code: "NATIVE_CLI_TOO_OLD", message: expect.stringMatching(/2\.0\.0.*1\.99\.0/) },
      { code: "NATIVE_CLI_TIMEOUT" },
    ]);
    expect((await kandev.json("list")).slice(-4)).toMatchObject([
      { id: "missing", available: false, reason: expect.stringContaining("missing") },
      { id: "old", available: false, reason: expect.stringContaining("1.99.0") },
      { id: "slow", available: false, reason: expect.stringContaining("timed out") },
      { id: "wrong", available: false, reason: expect.stringContaining("Another") },
    ]);
  });

  test("[F33] a check that hangs is ended, with what it started", async ({ machine }) => {
    describeTool(machine, { check: { args: [], timeoutSeconds: 1.5 } });
    const pidFile = join(machine.root, "pid");
    put(join(machine.bin, "tool"), `#!/bin/sh\nsleep 100 &\necho $! >'${pidFile}'\nwait\n`);

    expect((await stateOf(machine)).available).toBe(false);
    await until(() => !isRunning(Number(readFileSync(pidFile, "utf8"))));
  });

  test.for([".local/bin", ".nvm/versions/node/v22.1.0/bin", ".volta/bin", ".tool/bin"])(
    "[F21] a program in ~/%s is found with a short PATH",
    async (folder, { machine }) => {
      describeTool(machine, { folders: [".tool/bin"] });
      const path = saying(join(machine.home, folder, "tool"), "Tool 1.0.0");

      expect(await stateOf(machine)).toMatchObject({ available: true, native: { path, version: "1.0.0" } });
    },
  );

  test("[F21] an explicit path is used, and a wrong one has no fallback", async ({ machine }) => {
    describeTool(machine, { env: "TOOL_PATH" });
    saying(join(machine.bin, "tool"), "Tool 1.0.0");
    machine.env.TOOL_PATH = saying(join(machine.root, "my tools/tool-2"), "Tool 2.0.0");
    expect((await stateOf(machine)).native).toMatchObject({ path: machine.env.TOOL_PATH, version: "2.0.0" });

    machine.env.TOOL_PATH = join(machine.root, "my tools");
    expect(await stateOf(machine)).toMatchObject({ available: false, reason: expect.stringContaining("my tools") });
  });

  test("[F40] a program that the project supplies is never run", async ({ machine, kandev }) => {
    describeTool(machine);
    const folders = [machine.workspace, join(machine.workspace, "node_modules/.bin")];
    for (const folder of folders)
      put(join(folder, "tool"), `#!/bin/sh\ntouch '${machine.root}/ran'; echo Tool 1.0.0\n`);

    const inProject = kandev.with({ env: { PATH: `${folders[1]}:.::${machine.env.PATH}` } });
    expect((await inProject.json("show", "tool")).available).toBe(false);
    expect(existsSync(join(machine.root, "ran"))).toBe(false);
  });

  test("[G8] a check gets neither the real home nor the user's secrets", async ({ machine }) => {
    describeTool(machine);
    put(join(machine.bin, "tool"), '#!/bin/sh\ntouch ~/.tool\necho "Tool 1.0.0$SECRET"\n');
    machine.env.SECRET = "1";
    const before = snapshot(machine.home);

    expect((await stateOf(machine)).native?.version).toBe("1.0.0");
    expect(snapshot(machine.home)).toEqual(before);
  });

  test.for([
    ["a warning before it", "warning: libfoo 9.9.9 is old\\nTool 1.2.3\\n"],
    ["CRLF and a `v`", "Tool v1.2.3 (build 2026.01.02)\\r\\n"],
    ["colours", "\\033[1mTool\\033[0m \\033[32m1.2.3\\033[0m\\n"],
  ])("a version with %s is read", async ([, output], { machine }) => {
    describeTool(machine);
    saying(join(machine.bin, "tool"), output!);

    expect((await stateOf(machine)).native?.version).toBe("1.2.3");
  });
});

describe("the version policy for native CLIs", () => {
  const descriptor = { native: { check: { args: ["--version"] }, minimum: "1.9.0", tested: "1.10.0" } };

  test.for([
    ["1.8.99", false],
    ["nightly", false],
    ["1.9.0", true],
    ["1.10.0", true],
  ] as const)("with a minimum of 1.9.0, %s is usable: %s", async ([version, available], { machine }) => {
    describeTool(machine, descriptor.native);
    saying(join(machine.bin, "tool"), `Tool ${version}`);

    expect((await stateOf(machine)).available).toBe(available);
  });

  test("above the tested ceiling it warns once for each version, and goes on", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor, settings: { version: "1.11.0" } });
    expect(await kandev("probe", "fake")).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("1.11.0") });
    expect(await kandev("probe", "fake")).toMatchObject({ exitCode: 0, stderr: "" });

    await machine.addNativeAgent({ descriptor, settings: { version: "1.12.0" } });
    expect((await kandev("probe", "fake")).stderr).toContain("1.12.0");
  });

  test("strict mode refuses a version above the ceiling, and takes the ceiling itself", async ({ machine }) => {
    const library = await machine.open();
    await machine.addNativeAgent({ descriptor, settings: { version: "1.10.1" } });
    await expect(library.probe("fake", { strictVersions: true })).rejects.toMatchObject({
      code: "NATIVE_CLI_UNTESTED",
    });

    await machine.addNativeAgent({ descriptor, settings: { version: "1.10.0" } });
    expect(await library.probe("fake", { strictVersions: true })).toMatchObject({ status: "ok" });
  });
});
