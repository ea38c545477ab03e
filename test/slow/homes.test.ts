import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { isRunning, until } from "../support/observe.js";

const AUTH = ".fake/auth.json";

async function setUp(machine: Machine) {
  const settings = [{ path: ".fake/config.toml", enforce: ["deny"] }];
  await machine.addNativeAgent({ descriptor: { credentials: { files: [{ path: AUTH }] }, settings } });
  put(join(machine.home, ".fake/config.toml"), 'deny = ["rm"]\n');
  return put(join(machine.home, AUTH), { token: "first" });
}

test("[G8] [G10] sixteen launches at once in one home all get the user's present login", async ({
  machine,
  kandev,
}) => {
  const file = await setUp(machine);

  for (const token of ["first", "second", "third", undefined]) {
    if (token) put(file, { token });
    else rmSync(file);
    const seen = await Promise.all(Array.from({ length: 16 }, () => kandev.act("fake", "files")));
    expect(seen.map((files) => files[AUTH]?.text)).toEqual(Array(16).fill(JSON.stringify(token && { token })));
    for (const files of seen) expect(files[".fake/config.toml"].text).toContain("rm");
  }
});

test("[G14] [G10] a launcher killed at any moment leaves nothing that the next command does not mend", async ({
  machine,
  kandev,
}) => {
  const file = await setUp(machine);
  const startedAt = Date.now();
  await kandev.act("fake", "report");
  const whole = Date.now() - startedAt;

  for (let step = 0; step < 40; step++) {
    put(file, { token: `login-${step}` });
    const agent = kandev.run("fake", "--env", 'FAKE_AGENT={"children":["detached"]}');
    await sleep((whole * step) / 40);
    agent.child.kill("SIGKILL");
    await agent.exited;
    expect((await kandev.act("fake", "files"))[AUTH].text).toBe(`{"token":"login-${step}"}`);
  }

  await until(() => !machine.journal().some(({ pid }) => isRunning(pid)));
  expect(await kandev.json("ps")).toEqual([]);
  expect(readdirSync(join(machine.dir, "homes/.tmp"))).toEqual([]);
});
