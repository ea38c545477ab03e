import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixture.js";

const terminal = { args: ["tui"], model: ["--model={}"], resume: ["--resume", "{}"] };

test("`tui` runs the pinned program in the isolated home, with flags mapped, and gives its code", async ({
  machine,
  kandev,
}) => {
  await machine.addAgent({ descriptor: { adapter: { args: ["--acp"] }, terminal }, settings: { exitCode: 3 } });

  const { exitCode, stdout } = await kandev("tui", "fake", "--home", "a", "--model", "$& {} x", "--", "--more");
  expect(exitCode).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({
    argv: ["tui", "--model=$& {} x", "--more"],
    script: expect.stringContaining(join(machine.dir, "data")),
    home: (await kandev("home", "path", "fake", "--home", "a")).stdout.trim(),
  });
});

test("`login` runs the agent's own, in the isolated home, after its instructions", async ({ machine, kandev }) => {
  await machine.addNativeAgent({
    descriptor: { login: { args: ["login"], env: { NO_BROWSER: "1" }, instructions: "Type /login" } },
    settings: { loginWrites: { ".fake/auth.json": "{}" } },
  });

  const { exitCode, stdout, stderr } = await kandev("login", "fake");
  const report = JSON.parse(stdout);
  expect({ exitCode, ...report }).toMatchObject({ exitCode: 0, argv: ["login"], env: { NO_BROWSER: "1" } });
  expect(stderr).toContain("Type /login");
  expect([report.home, machine.home].map((home) => existsSync(join(home, ".fake/auth.json")))).toEqual([true, false]);
});

test("what an agent does not offer is refused, and never silently dropped", async ({ machine, kandev }) => {
  await machine.addNativeAgent({ descriptor: { terminal: { args: ["tui"] } } });

  for (const args of [["login"], ["login", "--token"], ["tui", "--model", "large"], ["tui", "--resume", "1"]]) {
    const { stderr } = await kandev.with({ input: "token" })(args[0]!, "fake", ...args.slice(1));
    expect(stderr, args.join(" ")).toContain("error[UNSUPPORTED]");
  }
  expect(machine.journal()).toEqual([]);
});
