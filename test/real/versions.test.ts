import { randomBytes } from "node:crypto";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "../support/fixture.js";
import { createRealMachine } from "../support/real-agent-machine.js";
import { pinFile, release, withVersions } from "../versions/support.js";

test("[G3] [G7] [F38] Claude goes to 0.101.0 and back with the registry unreachable, and launches with its binary truncated", async () => {
  // A store of its own: pinning prunes, and the damage must reach no other test.
  await using machine = await createRealMachine("");
  const { kandev } = machine;
  const { version: shipped } = await machine.install("claude");
  await machine.install("claude@0.101.0");

  expect(await kandev.json("pin", "claude", "0.101.0")).toMatchObject({
    operation: "rollback",
    previous: shipped,
    probe: "passed",
    reportedVersion: "0.101.0",
    changes: { capabilities: expect.any(Object) },
  });
  expect(await kandev.json("probe", "claude")).toMatchObject({ agentInfo: { version: "0.101.0" } });
  expect(await kandev.json("rollback", "claude")).toMatchObject({ version: shipped, probe: "passed_before" });

  const binary = async () => {
    const scope = join((await kandev.json("show", "claude")).adapter.path, "node_modules/@anthropic-ai");
    return join(scope, readdirSync(scope).find((name) => name.startsWith("claude-agent-sdk-"))!, "claude");
  };
  const { size } = statSync(await binary());
  truncateSync(await binary(), 1_000_000);
  expect(await kandev("verify", "claude")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/altered: .*\/claude\n/),
  });
  expect(await kandev.json("probe", "claude")).toMatchObject({ status: "ok", agentInfo: { version: shipped } });
  expect(statSync(await binary()).size).toBe(size);
  expect(await kandev.json("verify", "claude")).toMatchObject({ ok: true });
});

test("[G5] a full or read-only disk fails a pin, repair or import by name, and the working version stays", async ({
  machine,
  kandev,
}) => {
  const disk = join(machine.root, "disk");
  mkdirSync(disk);
  await execa("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]);
  try {
    for (const folder of ["config", "data", "cache"]) {
      mkdirSync(join(disk, folder));
      mkdirSync(machine.dir, { recursive: true });
      symlinkSync(join(disk, folder), join(machine.dir, folder));
    }
    await withVersions(machine, "2.0.0");
    await release(machine, "3.0.0", { files: { "blob.bin": randomBytes(700_000) } });
    await kandev.json("install", "fake");
    await kandev.json("pin", "fake", "2.0.0");
    await kandev.json("bundle", "export", "agents.tar", "fake@3.0.0");
    await kandev.json("prune");
    const pins = readFileSync(pinFile(machine), "utf8");
    const allFail = async (code: string) => {
      for (const args of [
        ["pin", "fake", "3.0.0"],
        ["rollback", "fake"],
        ["repair", "fake@3.0.0"],
        ["bundle", "import", "agents.tar"],
      ]) {
        expect(await kandev.error(...args), args.join(" ")).toMatchObject({ code });
      }
      expect(readFileSync(pinFile(machine), "utf8")).toBe(pins);
      expect(await kandev.json("probe", "fake")).toMatchObject({ status: "ok", version: "2.0.0" });
    };

    expect(() => writeFileSync(join(disk, "filler"), Buffer.alloc(2 ** 24))).toThrow("ENOSPC");
    await allFail("DISK_FULL");
    rmSync(join(disk, "filler"));
    await execa("mount", ["-o", "remount,ro", disk]);
    await allFail("NOT_WRITABLE");
    await execa("mount", ["-o", "remount,rw", disk]);
    expect(await kandev.json("pin", "fake", "3.0.0")).toMatchObject({ previous: "2.0.0" });
  } finally {
    await execa("umount", ["--lazy", disk]);
  }
});

test("[G2] a pin is probed in the executor that is asked for, and applies on the others", async ({
  machine,
  kandev,
}) => {
  await withVersions(machine, "2.0.0");
  expect(await kandev.json("pin", "fake", "2.0.0", "--executor", "sandbox")).toMatchObject({ probe: "passed" });
  for (const executor of ["local", "sandbox"]) {
    expect(await kandev.json("probe", "fake", "--executor", executor)).toMatchObject({
      agentInfo: { version: "2.0.0" },
    });
  }
  expect(await kandev.json("pin", "fake", "2.0.0")).toMatchObject({ operation: "up_to_date", probe: "passed" });
});
