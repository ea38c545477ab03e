import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { agentCommand } from "../../cli/command.js";
import { expect, test } from "../support/fixture.js";
import { prepareShell } from "./completion-cases.js";

test("bash is offered the table's commands, and agents, values and homes", async ({ machine }) => {
  const options = prepareShell(machine);
  mkdirSync(join(machine.dir, "homes/pi-acp/task-1"), { recursive: true });
  const script = `eval "$(kandev agent completion bash)"
for COMP_LINE; do COMP_POINT=\${#COMP_LINE}; _kandev; echo "\${COMPREPLY[*]}"; done`;
  const typed = ["", "probe my", "run pi --auth=", "tui pi --home ta", "run pi -- --ho"].map(
    (rest) => `kandev agent ${rest}`,
  );

  const [commands, ...others] = execFileSync("bash", ["-c", script, "bash", ...typed], options).split("\n");

  expect(commands?.split(" ")).toEqual(agentCommand().commands.map((command) => command.name()));
  expect(others).toEqual(["my-own", "env file", "task-1", "", ""]);
});

test("another shell is a usage error", async ({ kandev }) => {
  expect(await kandev.error("completion", "csh")).toMatchObject({ code: "USAGE", exitCode: 2 });
});
