import { join } from "node:path";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";

const save = (machine: Machine, content: string | object) => put(join(machine.dir, "config/config.json"), content);

describe("the config file", () => {
  test("a flag beats the agent's entry, which beats the defaults", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const defaults = { home: "everyones", env: { A: "default", B: "default", C: "default" } };
    save(machine, { defaults, agents: { Fake: { home: "its-own", env: { B: "agent", C: "agent" } } } });

    const { env, home } = await kandev.act(["fake", "--env", "C=flag"], "report");
    expect(env).toMatchObject({ A: "default", B: "agent", C: "flag" });
    expect(home).toMatch(/its-own$/);
    expect((await kandev("home", "path", "fake")).stdout.trim()).toBe(home);
  });

  test("as Windows editors save it, it gives the clean file's result", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    put(join(machine.home, "données/file"), "");
    const entry = '" fake ": { "executor": "Local ", "home": " tâche ", "cwd": "~/données ", }';
    save(machine, `\ufeff{\r\n\t// Mine\r\n\t"agents": { ${entry} }\r\n} \r\n`);

    const plan = await kandev.json("run", "fake", "--dry-run");
    expect(plan).toMatchObject({ executor: "local", home: { name: "tâche" }, cwd: join(machine.home, "données") });
  });

  test.for([
    ["a misspelt key", { defaults: { executer: "sandbox" } }, "executer"],
    ["a misspelt agent", { agents: { faek: { executor: "sandbox" } } }, "faek"],
    ["a wrong value", { defaults: { network: "off" } }, "defaults.network"],
    ["a key that is there twice", '{ "defaults": { "executor": "sandbox" },\n"defaults": {} }', "defaults"],
  ] as const)("%s stops a launch, which would otherwise lose its sandbox", async ([, content, named], { machine }) => {
    await machine.addNativeAgent();
    const path = save(machine, content);

    const { code, message } = await machine.kandev.error("probe", "fake");
    expect({ code, message }).toEqual({ code: "INVALID_CONFIG", message: expect.stringContaining(path) });
    expect(message).toContain(named);
    expect(machine.journal()).toEqual([]);
  });
});
