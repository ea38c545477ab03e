import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { authFiles, installMuse } from "../stand-ins/muse.js";
import { tetherPackage } from "../stand-ins/tether.js";
import { put } from "../support/program.js";
import { type AddonRig, createAddonRig, executors, on } from "./addons-rig.js";

let rig: AddonRig;
const add = ["addon", "add", "pi", "pi-muse-tether"];

beforeAll(async () => {
  rig = await createAddonRig();
  const { machine } = rig;
  machine.registry.publish(tetherPackage);
  put(join(machine.home, ".config/muse/auth.json"), authFiles.loggedIn());
  await installMuse(machine.bin, { version: "1.4.14" });
  await rig.online.json("install", "pi");
  await machine.kandev.json(...add);
  return () => rig[Symbol.asyncDispose]();
});

test.each(executors)("Pi lists the tether's live model, on Node 24 and with Muse's login, on %s", async (executor) => {
  const { status, models } = await rig.kandev.json("probe", "pi", "--offline", ...on(executor));
  expect(status).toBe("ok");
  expect(JSON.stringify(models)).toContain("pi-muse-tether/muse-1.4.14-oauth-node24");
});

test("Pi's own `list` shows it as an installed package", async () => {
  const { stdout } = await rig.kandev("tui", "pi", "--offline", "--", "list");
  expect(stdout).toContain(`npm:pi-muse-tether@${tetherPackage.version}`);
  expect(stdout).toContain(".pi/agent/npm/node_modules/pi-muse-tether");
});

test("with an older Muse it is refused, when it is added and when Pi is launched", async () => {
  await installMuse(rig.machine.bin, { version: "1.4.12" });
  const refusal = {
    code: "NATIVE_CLI_TOO_OLD",
    message: expect.stringMatching(/^pi-muse-tether needs `muse` 1\.4\.14 or newer, and .* is 1\.4\.12$/),
  };
  expect(await rig.kandev.error(...add, "--home", "old")).toMatchObject(refusal);
  for (const executor of executors)
    expect(await rig.kandev.error("probe", "pi", ...on(executor))).toMatchObject(refusal);
});

test("removal takes the model and Muse's login out of Pi's home", async () => {
  const login = join(rig.homeOf("pi-acp"), ".config/muse/auth.json");
  expect(existsSync(login)).toBe(true);
  await rig.kandev.json("addon", "remove", "pi", "pi-muse-tether");
  expect(existsSync(login)).toBe(false);
  expect(await rig.kandev.json("probe", "pi", "--offline")).toMatchObject({ status: "auth_required" });
});
