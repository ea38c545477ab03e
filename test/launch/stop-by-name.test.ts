import { readContext } from "../../base/context.js";
import { stopRunning } from "../../runtime/running/control.js";
import { thisLauncher } from "../../runtime/running/launcher.js";
import { attendRun, removeRun, writeRun } from "../../runtime/running/records.js";
import { expect, test } from "../support/fixture.js";

test("an agent's name never stops another agent whose run's id begins with it", async ({ machine }) => {
  const context = readContext({ env: machine.env });
  const start = (id: string, agent: string) => {
    const home = { name: "default", kind: "named", path: "", temp: "" } as const;
    const run = { id, agent, executor: "ssh", cwd: "/", startedAt: "", home, remote: true, trees: [] };
    writeRun({ ...run, launcher: thisLauncher() }, context);
    return attendRun(id, () => removeRun(id, context), context);
  };
  const attended = [start("pi3k9x0a1b", "codex-acp")];
  await expect(stopRunning("pi", context)).rejects.toMatchObject({ code: "RUN_NOT_FOUND" });

  attended.push(start("0a1b2c3d4e", "pi-acp"));
  expect(await stopRunning("pi", context)).toMatchObject({ agent: "pi-acp" });
  expect(await stopRunning("pi3", context)).toMatchObject({ agent: "codex-acp" });
  for (const leave of attended) leave();
});
