import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, put, test } from "../support/fixture.js";
import { createMachine } from "../support/machine.js";

test("`run` installs first, keeps stdout for the agent, and passes its stderr and code on", async ({ machine }) => {
  await machine.addAgent();
  const agent = machine.kandev.run("fake");
  await agent.act("print", { stderr: "a log line\n" });

  agent.notify("_fake/exit", { code: 42 });
  expect(await agent.exited).toMatchObject({
    exitCode: 42,
    stdout: '{"jsonrpc":"2.0","id":1,"result":{}}\n',
    stderr: expect.stringContaining("a log line\n"),
  });
});

test("[F15] folders and arguments with spaces, commas, quotes and accents arrive whole", async () => {
  await using machine = await createMachine({ prefix: "k é, '$x-" });
  await machine.addAgent({ descriptor: { adapter: { args: ["--acp", "two words"] } } });
  const args = ["", "a b", "--json", "--home", "$(touch x)", '"; é', "*"];

  const report = await machine.kandev.act(["fake", "--", ...args], "report");
  expect(report).toMatchObject({ argv: ["--acp", "two words", ...args], cwd: machine.workspace });
  for (const path of [report.script, report.home]) expect(path.startsWith(machine.dir)).toBe(true);
});

test("[F40] the store's adapter runs, not one of that name in the project or on PATH", async ({ machine, kandev }) => {
  await machine.addAgent();
  const impostor = `#!/bin/sh\ntouch '${machine.root}/impostor'\n`;
  for (const folder of [machine.bin, join(machine.workspace, "node_modules/.bin")])
    put(join(folder, "fake-acp"), impostor);
  put(join(machine.workspace, "node_modules/fake-acp/package.json"), { name: "fake-acp", version: "1.0.0" });

  const { path } = await kandev.json("install", "fake");
  const [plan, report] = [await kandev.json("run", "fake", "--dry-run"), await kandev.act("fake", "report")];
  expect(report.script).toBe(join(path, "node_modules/fake-acp/agent.cjs"));
  expect(plan).toMatchObject({ argv: [process.execPath, report.script], cwd: report.cwd, executor: "local" });
  expect(existsSync(join(machine.root, "impostor"))).toBe(false);
});

test("`--cwd` is relative to the caller, and must be a folder", async ({ machine, kandev }) => {
  await machine.addNativeAgent();
  put(join(machine.workspace, "sub/file"), "");

  expect((await kandev.act(["fake", "--cwd", "sub"], "report")).cwd).toBe(join(machine.workspace, "sub"));
  for (const cwd of ["missing", "sub/file"]) {
    expect(await kandev.error("probe", "fake", "--cwd", cwd)).toMatchObject({
      code: "USAGE",
      message: expect.stringContaining(cwd),
    });
  }
});

test("[G13] `local` refuses a limit that it cannot enforce", async ({ machine, kandev }) => {
  await machine.addAgent();

  expect((await kandev.error("probe", "fake", "--network", "none")).code).toBe("EXECUTOR_UNAVAILABLE");
  expect([machine.journal(), machine.registry.requests]).toEqual([[], []]);
});

test.for([
  ["--image", "node:22"],
  ["--host", "localhost"],
  ["--namespace", "agents"],
] as const)("[G13] `%s %s` without its executor does not run on `local`", async (flags, { machine, kandev }) => {
  await machine.addNativeAgent();

  const error = await kandev.error("probe", "fake", ...flags);
  expect(error).toMatchObject({ code: "USAGE", hint: expect.stringContaining("--executor") });
  expect(machine.journal()).toEqual([]);
});

test("an agent without an adapter has no versions to ask for", async ({ machine, kandev }) => {
  await machine.addNativeAgent();

  expect((await kandev.error("probe", "fake@1.0.0")).code).toBe("UNSUPPORTED");
});

test("`<agent>@<version>` runs that version once, and `--offline` downloads nothing", async ({ machine, kandev }) => {
  await machine.addAgent({ package: { version: "2.0.0" } });
  await machine.addAgent();

  expect((await kandev.error("probe", "fake", "--offline")).code).toBe("OFFLINE");
  expect(machine.registry.requests).toEqual([]);
  expect((await kandev.json("probe", "fake@2.0.0")).agentInfo.version).toBe("2.0.0");
  expect((await kandev.json("show", "fake")).adapter).toMatchObject({ version: "1.0.0", installed: false });
});
