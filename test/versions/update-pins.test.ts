import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { lockName } from "../../runtime/store/lock/files.js";
import { expect, put, test } from "../support/fixture.js";
import { daysAgo } from "../support/registry.js";
import { release } from "./support.js";

test("the updater moves pins and locks to what is old enough and passes, never down, and past failures", async ({
  machine,
  registry,
}) => {
  const [failing, moving, ahead, broken] = ["@github/copilot", "@google/gemini-cli", "@qwen-code/qwen-code", "amp-acp"];
  const pins = { [failing]: "50.0.0", [moving]: "50.0.0", [ahead]: "50.0.0", [broken]: "50.0.0" };
  const root = join(machine.root, "checkout");
  const pinFile = put(join(root, "managed_npm_runtime_versions.json"), pins);
  const lockOf = (name: string, version: string) => lockName({ package: name, version });
  for (const name of [moving, ahead]) put(join(root, "locks", lockOf(name, "50.0.0")), "{}");
  registry.fault(`/${failing}`, { status: 500 });
  const gemini = { name: moving, bin: "gemini" };
  await release(machine, "51.0.0", gemini);
  await release(machine, "52.0.0", { ...gemini, settings: { die: "start" } });
  await release(machine, "53.0.0", { ...gemini, deprecated: "Withdrawn" });
  await release(machine, "54.0.0", { ...gemini, time: daysAgo(1) });
  await release(machine, "55.0.0-rc.1", gemini);
  await release(machine, "49.0.0", { name: ahead });
  await release(machine, "51.0.0", { name: broken, manifest: { bin: undefined } });

  const { exitCode, stdout } = await execa(
    process.execPath,
    ["--import", "tsx", "scripts/update-pins.ts", "--root", root],
    {
      env: machine.env,
      extendEnv: false,
      reject: false,
    },
  );
  expect(stdout.split("\n")).toEqual([
    expect.stringContaining(`${failing}\`: failed`),
    expect.stringMatching(/50\.0\.0 → 51\.0\.0; not 52\.0\.0: .* failed its probe/),
    expect.stringContaining("50.0.0 is current"),
    expect.stringContaining("stays at 50.0.0; not 51.0.0"),
  ]);
  expect(exitCode).toBe(1);
  expect(JSON.parse(readFileSync(pinFile, "utf8"))).toEqual({ ...pins, [moving]: "51.0.0" });
  expect(readdirSync(join(root, "locks"))).toEqual([lockOf(moving, "51.0.0"), lockOf(ahead, "50.0.0")]);
  expect(JSON.parse(readFileSync(join(root, "locks", lockOf(moving, "51.0.0")), "utf8")).roots).toEqual({
    [moving]: "51.0.0",
  });
});
