import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, put, test } from "../support/fixture.js";
import { CLI } from "../support/kandev.js";
import type { Machine } from "../support/machine.js";
import { pinsOf, release, stored, withVersions } from "./support.js";

/** A `pin` that has read the pin file and written its draft, and then stops itself just before the rename. */
async function pausedPin(machine: Machine, agent: string, version: string) {
  const preload = put(
    join(machine.root, "pause.cjs"),
    `const fs = require("node:fs"), { renameSync } = fs;
    fs.renameSync = (from, to) => {
      if (to.endsWith("pins.json") && !fs.paused) {
        fs.paused = fs.writeSync(1, "paused");
        fs.readSync(0, Buffer.alloc(1));
      }
      renameSync(from, to);
    };`,
  );
  const args = ["-r", preload, CLI, "agent", "pin", agent, version, "--no-probe"];
  const child = spawn(process.execPath, args, { env: machine.env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  await once(child.stdout, "data");
  return { child, exited };
}

test("an operator who is paused in the middle of a write holds nobody up, and neither change is lost", async ({
  machine,
}) => {
  const library = await withVersions(machine, "2.0.0", "3.0.0");
  await machine.addAgent({ id: "other" });
  const { child, exited } = await pausedPin(machine, "fake", "2.0.0");
  try {
    await library.pin("other", "1.0.0", { probe: false });
    await library.pin("fake", "3.0.0", { probe: false });
  } finally {
    child.stdin.end("x");
  }
  expect(await exited).toEqual([0, null]);
  expect(pinsOf(machine)).toMatchObject({
    fake: { pinned: { version: "2.0.0" }, previous: { version: "3.0.0" } },
    other: { pinned: { version: "1.0.0" } },
  });
  expect(stored(machine)).toEqual(["fake-acp@2.0.0", "fake-acp@3.0.0", "other-acp@1.0.0"]);
});

test("[G5] an operator who is killed in the middle of a write leaves nothing in the way", async ({ machine }) => {
  const library = await withVersions(machine, "2.0.0", "3.0.0");
  const { child, exited } = await pausedPin(machine, "fake", "2.0.0");
  child.kill("SIGKILL");
  await exited;
  expect(await library.pin("fake", "3.0.0", { probe: false })).toMatchObject({ previous: "1.0.0" });
  expect(readdirSync(join(machine.dir, "config"))).toEqual(["agents", "pins.json"]);
});

test("pins that one program makes at once are all kept", async ({ machine }) => {
  const ids = ["a", "b", "c", "d"];
  for (const id of ids) {
    await machine.addAgent({ id });
    await release(machine, "2.0.0", { name: `${id}-acp` });
  }
  const library = await machine.open();
  await Promise.all(ids.map((id) => library.pin(id, "2.0.0", { probe: false })));
  expect(Object.keys(pinsOf(machine))).toEqual(ids);
  expect(stored(machine)).toEqual(ids.map((id) => `${id}-acp@2.0.0`));
});
