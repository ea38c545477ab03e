import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { executablesNamed, pathFolders } from "../../agents/discovery/search.js";
import { readContext } from "../../base/context.js";
import { sshEngine } from "../engines/ssh.js";
import { createRig } from "./executors/rig.js";

test("doctor tries the real bubblewrap, and the host that it is given", async () => {
  await using rig = await createRig(sshEngine());
  const { bin } = rig.machine;
  symlinkSync(executablesNamed("bwrap", pathFolders(readContext()), readContext())[0]!, join(bin, "bwrap"));

  // With this PATH it finds no container engine to ask.
  const { findings } = await rig.kandev.with({ env: { PATH: bin } }).json("doctor", "--host", "bash@target");

  expect(findings).toContainEqual(expect.objectContaining({ subject: "sandbox", level: "ok" }));
  expect(findings).toContainEqual(
    expect.objectContaining({ subject: "ssh", level: "ok", message: expect.stringMatching(/answers, with Node \d/) }),
  );
});
