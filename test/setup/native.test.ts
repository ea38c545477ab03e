import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MuseACP } from "../../agents/catalog.js";
import { readContext } from "../../base/context.js";
import { recipeOf } from "../../installers/native/recipe.js";
import { museFiles } from "../stand-ins/muse.js";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { isRunning, snapshot, until } from "../support/observe.js";

/** Like the vendor's, it obeys MUSE_INSTALL_DIR. Unlike it, it always edits a profile. */
async function serveMuse({ root, registry }: Machine) {
  for (const [name, content] of Object.entries(await museFiles())) put(join(root, "release", name), content);
  const script = `env > ${root}/seen
[[ -n $MUSE_INSTALL_DIR ]] && cp -R ${root}/release/. "$MUSE_INSTALL_DIR"
echo 'export PATH=somewhere' >> ~/.bashrc
# ${"padding ".repeat(100)}`;
  return ["install", "muse", "--native", "--script-url", registry.serve("/install.sh", script)];
}

function addTool({ addDescriptor, registry }: Machine, script: string, recipe: object = { directoryVariable: "TO" }) {
  const install = { url: registry.serve("/tool.sh", script), interpreter: "sh", ...recipe };
  addDescriptor({ id: "tool", name: "Tool", native: { command: "some-tool", acp: [], install } });
}

const installInto = (folder: string) =>
  `mkdir -p "${folder}"; echo '#!/bin/sh' > "${folder}/some-tool"; chmod +x "${folder}/some-tool"\n`;

function runPrinted({ root, env }: Machine, script: string, more = {}) {
  return new Promise<{ code: unknown; stderr: string }>((resolve) => {
    execFile("/bin/sh", [put(join(root, "printed.sh"), script)], { env: { ...env, ...more } }, (error, _, stderr) =>
      resolve({ code: error?.code ?? 0, stderr }),
    );
  });
}

describe("[REQ-AGENTS-MUSE-ACP-003] install muse --native", () => {
  test("runs the script with no credentials, leaves the real home alone and finds the binary", async ({ machine }) => {
    const command = await serveMuse(machine);
    const before = snapshot(machine.home);
    const env = { META_API_KEY: "made-up-key", GITHUB_TOKEN: "made-up-token" };

    const result = await machine.kandev.with({ env }).json(...command);

    expect(result).toMatchObject({ id: "muse-acp", path: join(machine.bin, "muse"), version: "1.4.12" });
    const seen = readFileSync(join(machine.root, "seen"), "utf8");
    expect(seen.split("\n")).toEqual(
      expect.arrayContaining([`MUSE_INSTALL_DIR=${machine.bin}`, "MUSE_NO_MODIFY_PATH=1"]),
    );
    expect(seen).not.toContain("made-up");
    expect(snapshot(machine.home)).toEqual(before);
    expect(readdirSync(join(machine.dir, "homes/.tmp"))).toEqual([]);
  });

  test.for([
    ["a 404", { status: 404 }, "DOWNLOAD_FAILED"],
    ["a cut download", { cut: true }, "DOWNLOAD_FAILED"],
    ["a proxy's web page", { body: "<html>Sign in</html>" }, "NATIVE_INSTALL_FAILED"],
  ] as const)("runs nothing after %s", async ([, fault, code], { machine, kandev, registry }) => {
    const command = await serveMuse(machine);
    registry.fault("/install.sh", fault);
    expect(await kandev.error(...command)).toMatchObject({ code, exitCode: 1 });
    expect(existsSync(join(machine.root, "seen"))).toBe(false);
  });

  test("downloads nothing when PATH has no existing, writable, absolute folder", async ({ machine, registry }) => {
    mkdirSync(join(machine.workspace, "relative"));
    const PATH = ["relative", ".", "", join(machine.root, "absent"), put(join(machine.root, "file"), "")].join(":");
    const error = await machine.kandev.with({ env: { PATH } }).error(...(await serveMuse(machine)));
    expect(error).toMatchObject({ code: "NATIVE_INSTALL_FAILED", hint: expect.stringContaining("~/.local/bin") });
    expect(registry.requests).toEqual([]);
  });

  test("passes over a folder that holds another program named muse", async ({ machine, kandev }) => {
    const namesake = put(join(machine.bin, "muse"), "#!/bin/sh\necho MusE 4.2.1\n");
    const second = join(machine.root, "it's second");
    mkdirSync(second);
    machine.env.PATH = machine.env.PATH!.replace(":", `:${second}:`);
    expect(await kandev.json(...(await serveMuse(machine)))).toMatchObject({ path: join(second, "muse") });
    expect(readFileSync(namesake, "utf8")).toContain("MusE");
  });

  test("fails when a launch would use another copy", async ({ machine, kandev }) => {
    const other = put(join(machine.root, "old/muse"), "#!/bin/sh\necho Muse Code 1.2.0\n");
    const error = await kandev.with({ env: { MUSE_CODE_EXECUTABLE: other } }).error(...(await serveMuse(machine)));
    expect(error).toMatchObject({ code: "NATIVE_INSTALL_FAILED", message: expect.stringContaining(other) });
  });

  test("--dry-run names the official script and the folder, and needs no network", async ({ machine, kandev }) => {
    expect(await kandev.json("install", "muse", "--native", "--dry-run", "--offline")).toMatchObject({
      url: "https://dev.meta.ai/install.sh",
      interpreter: "bash",
      env: { MUSE_INSTALL_DIR: machine.bin },
      path: null,
    });
    expect(readdirSync(machine.bin)).toEqual([]);
  });

  test("--print gives a script that does the same alone, and fails with its download", async ({
    machine,
    registry,
  }) => {
    const { stdout: script } = await machine.kandev(...(await serveMuse(machine)), "--print");
    expect(registry.requests).toEqual([]);
    for (const fault of [{ status: 404 }, { cut: true } as const]) {
      registry.fault("/install.sh", { ...fault, times: 1 });
      expect((await runPrinted(machine, script)).code).not.toBe(0);
    }
    expect((await runPrinted(machine, script, { PATH: "relative" })).stderr).toContain("no writable folder");
    expect(existsSync(join(machine.root, "seen"))).toBe(false);

    expect(await runPrinted(machine, script, { META_API_KEY: "made-up-key" })).toEqual({ code: 0, stderr: "" });
    expect(existsSync(join(machine.bin, "muse"))).toBe(true);
    expect(readFileSync(join(machine.root, "seen"), "utf8")).not.toContain("made-up");
    expect([...readdirSync(machine.home), ...readdirSync(machine.temp)]).toEqual([]);
  });

  test("is not offered on Windows", () => {
    expect(() => recipeOf(MuseACP, {}, { ...readContext({ env: {} }), os: "win32" })).toThrow(
      expect.objectContaining({ code: "UNSUPPORTED", hint: "Install `muse` from https://dev.meta.ai" }),
    );
  });
});

test("a script that needs the real home has its edits of profiles undone", async ({ machine, kandev }) => {
  const script = `${installInto("$HOME/.local/bin")}echo edit >> ~/.bashrc; echo edit > ~/.zshrc; exit 3`;
  addTool(machine, script, { directory: ".local/bin", ignoreExitCode: true });
  const profile = put(join(machine.home, ".bashrc"), "mine\n");
  const expectUntouched = () => {
    expect(readFileSync(profile, "utf8")).toBe("mine\n");
    expect(readdirSync(machine.home).sort()).toEqual([".bashrc", ".local"]);
  };

  const { exitCode, stderr } = await kandev("install", "tool", "--native");
  expect(exitCode).toBe(0);
  expect(readFileSync(/\.bashrc changed.* is in (.*)/.exec(stderr)![1]!, "utf8")).toBe("mine\nedit\n");
  expectUntouched();

  expect((await runPrinted(machine, (await kandev("install", "tool", "--native", "--print")).stdout)).code).toBe(0);
  expectUntouched();
});

test("a recipe's values stay text in the printed script", async ({ machine, kandev }) => {
  const NOTE = "it's $(exit 1) `false`\n*";
  addTool(machine, `${installInto("$TO")}printf %s "$NOTE" > "$TO/note"`, { directoryVariable: "TO", env: { NOTE } });
  await runPrinted(machine, (await kandev("install", "tool", "--native", "--print")).stdout);
  expect(readFileSync(join(machine.bin, "note"), "utf8")).toBe(NOTE);
});

test.for([
  ["fails", "echo no room >&2; exit 4", /exited with 4\n {2}no room/],
  ["succeeds and installs nothing", "true", /left nothing at/],
] as const)("a script that %s is an error", async ([, script, message], { machine, kandev }) => {
  addTool(machine, script);
  expect(await kandev.error("install", "tool", "--native")).toMatchObject({
    code: "NATIVE_INSTALL_FAILED",
    message: expect.stringMatching(message),
  });
});

test("an interrupt ends the script and what it started", async ({ machine, kandev }) => {
  addTool(machine, 'sleep 600 & echo "child $!"; wait');
  const running = kandev.start("install", "tool", "--native");
  const [, pid] = (await until(() => /child (\d+)/.exec(running.stderr)))!;
  running.child.kill("SIGINT");
  expect(await running.exited).toMatchObject({ exitCode: 130 });
  expect(isRunning(Number(pid))).toBe(false);
});

test("without --native no vendor's script runs", async ({ machine, kandev, registry }) => {
  addTool(machine, installInto("$TO"));
  expect((await kandev.error("install", "tool")).hint).toBe("Run `kandev agent install tool --native`");
  expect(await kandev.error("install", "tool", "--dry-run")).toMatchObject({ code: "USAGE", exitCode: 2 });
  expect(await kandev.error("install", "tool", "--native", "--executor", "docker")).toMatchObject({ code: "USAGE" });
  expect(registry.requests).toEqual([]);
});
