import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { quoteAll } from "../../base/shell-quote.js";
import { expect, test } from "../support/fixture.js";
import { CLI, Running } from "../support/kandev.js";
import type { Machine } from "../support/machine.js";
import { until } from "../support/observe.js";

/** Runs the command on a pseudo-terminal, through util-linux's `script`. */
function onTerminal({ env, workspace }: Machine, ...args: string[]) {
  const command = `exec ${quoteAll([process.execPath, CLI, "agent", ...args])}`;
  return new Running(
    spawn("script", ["-qefc", command, "/dev/null"], { env: { ...env, TERM: "xterm" }, cwd: workspace }),
  );
}

async function answer(terminal: Running, question: string, keys: string) {
  await until(() => terminal.stdout.includes(question));
  terminal.pipes.stdin.write(keys);
  return terminal.exited;
}

test.for([
  ["y\r", "allow_once"],
  ["\r", "reject_once"],
])("a permission request is asked on a terminal, where %j gives %s", async ([keys, option], { machine }) => {
  await machine.addNativeAgent();

  const outcome = await answer(onTerminal(machine, "prompt", "fake", "ask"), "Run a command", keys!);
  expect(outcome).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(option!) });
});

test("`home remove` asks, and only a yes removes", async ({ machine, kandev }) => {
  await machine.addNativeAgent();
  const { home } = await kandev.act("fake", "report");

  await answer(onTerminal(machine, "home", "remove", "fake"), "[y/N]", "n\r");
  expect(existsSync(home)).toBe(true);
  await answer(onTerminal(machine, "home", "remove", "fake"), "[y/N]", "y\r");
  expect(existsSync(home)).toBe(false);
});

test("a download shows its progress", async ({ machine, registry }) => {
  await machine.addAgent();
  let terminal: Running;
  registry.fault(/\.tgz$/, { stall: until(() => /fake-acp@1\.0\.0 .*MB/.test(terminal.stdout)) });
  terminal = onTerminal(machine, "install", "fake");

  expect(await terminal.exited).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/Downloading.*MB/) });
});

test("[G15] sign-in arguments that a client appends give the agent the terminal itself", async ({ machine }) => {
  await machine.addNativeAgent();

  const { exitCode, stdout } = await onTerminal(machine, "run", "fake", "--cli", "login").exited;
  expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({
    exitCode: 0,
    argv: ["acp", "--cli", "login"],
    terminal: true,
  });
});
