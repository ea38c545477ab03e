import { execFileSync, spawnSync } from "node:child_process";
import manifest from "../../package.json" with { type: "json" };
import { expect, put, test } from "../support/fixture.js";
import { CLI } from "../support/kandev.js";

test("a failure is a code, a message and a hint on stderr, with exit code 1", async ({ kandev }) => {
  const { exitCode, stdout, stderr } = await kandev("show", "cluade");

  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: "" });
  expect(stderr).toMatch(/^error\[UNKNOWN_AGENT\]: .*cluade.*\n\nhint: .*claude.*\n$/i);
});

test("with `--json` a failure is one document on stdout", async ({ kandev }) => {
  const { exitCode, stdout, stderr } = await kandev("install", "nothing-like-it", "--json");

  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: "" });
  expect(JSON.parse(stdout)).toMatchObject({
    error: { code: "UNKNOWN_AGENT", message: expect.stringContaining("nothing-like-it"), hint: expect.any(String) },
  });
});

test.for([
  [["lisst"], "list"],
  [["list", "--nope"], "--nope"],
  [["prompt", "muse"], "text"],
  [["probe", "muse", "--executor", "vm"], "sandbox"],
  [["probe", "muse", "--auth", "both"], "env"],
  [["run"], "agent"],
  [["probe", "muse", "--executor", "docker", "--memory", "4"], "4g"],
  [["addon", "add", "mirage"], "`kandev agent addon add [options] <agent> <addon>`"],
  [["gemini", "run"], "`kandev agent run gemini`"],
  [["update", "gemini"], "`kandev agent pin gemini latest`"],
  [["help", "pin"], "`kandev agent pin --help`"],
  [["pin", "gemini"], "`kandev agent pin gemini latest`"],
  [["pin", "latest", "gemini"], "`kandev agent pin gemini latest`"],
  [["bundle", "export", "gemini"], "`kandev agent bundle export agents.tar gemini`"],
] as const)("%j is a usage error, with exit code 2", async ([args, named], { kandev }) => {
  const { exitCode, stdout, stderr } = await kandev(...args);

  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: "" });
  expect(stderr).toMatch(/^error\[USAGE\]: .*\n\nhint: /s);
  expect(stderr).toContain(named);
});

test("a usage error is JSON too when that is asked for", async ({ kandev }) => {
  expect(await kandev.error("list", "--nope")).toMatchObject({ code: "USAGE", exitCode: 2 });
});

test("help names the commands, and `kandev-agent` is the same program", async ({ machine, kandev }) => {
  const { exitCode, stdout } = await kandev("--help");

  expect(exitCode).toBe(0);
  for (const name of ["list", "show", "install", "run", "probe", "prompt", "login", "tui", "home", "ps", "stop"]) {
    expect(stdout).toMatch(new RegExp(`^ +${name}\\b`, "m"));
  }
  const alone = (...args: string[]) =>
    execFileSync(process.execPath, [CLI.replace(/kandev\.cjs$/, "kandev-agent.cjs"), ...args], { env: machine.env });
  expect(String(alone("--version")).trim()).toBe(manifest.version);
  expect(JSON.parse(String(alone("home", "list", "--json")))).toEqual([]);
});

test("`list` is a plain table that says what to do about an agent that is not ready", async ({ kandev, registry }) => {
  const { exitCode, stdout, stderr } = await kandev("list");

  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
  expect(stdout).toMatch(/muse.*0\.11\.0/i);
  expect(stdout).toMatch(/install muse(-acp)? --native/);
  expect(stdout).not.toContain("\u001b");
  expect(registry.requests).toEqual([]);
});

test("a reader that leaves early causes no crash", async ({ kandev }) => {
  const listing = kandev.start("list", "--json");
  listing.child.stdout.destroy();

  expect((await listing.close()).stderr).toBe("");
});

test("`install` gives an object for one agent and an array for several, and can be repeated", async ({ machine }) => {
  const { kandev, registry } = machine;
  await machine.addAgent();
  await machine.addAgent({ id: "other" });

  const both = await kandev.json("install", "fake", "other");
  expect(both).toMatchObject([
    { id: "fake", package: "fake-acp", version: "1.0.0", path: expect.stringContaining(machine.dir) },
    { id: "other", package: "other-acp" },
  ]);
  registry.requests.length = 0;
  expect(await kandev.json("install", "FAKE")).toMatchObject({ id: "fake", path: both[0].path });
  expect(await kandev("install", "fake")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("already") });
  expect((await kandev.json("show", "fake")).adapter.installed).toBe(true);
  expect([registry.requests, machine.journal()]).toEqual([[], []]);
});

test("a working directory that is gone, or a state folder that is a file, is no fault of ours", async ({ machine }) => {
  await machine.addNativeAgent();
  const script = 'cd "$0" && rmdir "$0" && exec "$@"';
  const argv = ["-c", script, machine.workspace, process.execPath, CLI, "agent", "run", "fake"];
  expect(String(spawnSync("/bin/sh", argv, { env: machine.env }).stderr)).toMatch(/^error\[USAGE\]: The workspace/);

  const inFile = machine.kandev.with({ env: { KANDEV_AGENT_DIR: put(`${machine.root}/file`, "") }, cwd: machine.root });
  expect((await inFile.error("install", "gemini", "--offline")).code).toBe("NOT_WRITABLE");
});
