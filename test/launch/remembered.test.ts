import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, put, test } from "../support/fixture.js";

test("a descriptor and a config file that passed before are checked again once they change", async ({
  machine,
  kandev,
}) => {
  await machine.addNativeAgent();
  const config = join(machine.dir, "config/config.json");
  put(config, { defaults: { env: { SETTING: "made-up-secret" } } });
  for (const _ of ["checked", "remembered"])
    expect((await kandev.act("fake", "report")).env.SETTING).toBe("made-up-secret");
  const facts = join(machine.dir, "cache/facts");
  expect(
    readdirSync(facts)
      .map((name) => readFileSync(join(facts, name), "utf8"))
      .join(),
  ).not.toContain("made-up-secret");

  put(config, { defaults: { executer: "sandbox" } });
  expect((await kandev("run", "fake")).stderr).toContain("executer");
  put(config, {});
  machine.addDescriptor({ id: "fake", name: "fake", native: { command: "fake-cli", acp: "acp" } });
  expect((await kandev("run", "fake")).stderr).toContain("`native.acp`");
});

test("damaged compiled code of the command line is not run", async ({ machine, kandev }) => {
  const agents = await kandev.json("list");
  const path = join(machine.dir, "cache/code", process.versions.node, "list/core.cjs.v8");
  const code = readFileSync(path);
  writeFileSync(path, Buffer.from(code).fill(0xff, 1000, code.length - 1000));
  expect(await kandev.json("list")).toEqual(agents);
  expect(readFileSync(path).includes(Buffer.alloc(5000, 0xff))).toBe(false);
});
