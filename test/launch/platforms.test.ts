// These pass the platform in. They show what would be done on macOS and Windows, not that it works there.
import { join } from "node:path";
import { managedNodes } from "../../agents/discovery/version-managers.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { readContext } from "../../base/context.js";
import { locateDirectories } from "../../base/directories.js";
import type { Executor } from "../../runtime/executors/executor.js";
import { local } from "../../runtime/executors/local.js";
import { parsePs } from "../../runtime/executors/process/process-table.js";
import { planLaunch } from "../../runtime/launch/plan-launch.js";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";

const contextOn = (os: NodeJS.Platform, { env, workspace }: Machine) => ({
  ...readContext({ env, cwd: workspace }),
  os,
});

function planOn(os: NodeJS.Platform, machine: Machine, more: Partial<AgentDescriptor>) {
  const descriptor = { id: "fake", name: "Fake", native: { command: "fake", acp: ["acp"] }, ...more };
  const target = { kind: "host", platform: { os, cpu: "x64" }, runsHostPrograms: true } as const;
  const executor: Executor = {
    ...local(),
    inspect: async () => ({ ...target, native: { path: "fake", version: null } }),
  };
  return planLaunch({ descriptor, options: { executor } }, contextOn(os, machine));
}

describe("Windows", () => {
  test("state lies under LOCALAPPDATA, and homes in the profile", () => {
    const account = { os: "win32", userHome: "C:\\Users\\Zoë B", cwd: "D:\\work" };

    expect(locateDirectories({ ...account, env: { LOCALAPPDATA: "E:\\Local" } })).toMatchObject({
      config: "E:\\Local\\kandev-agent\\config",
      homes: "C:\\Users\\Zoë B\\.kandev-agent",
    });
    expect(locateDirectories({ ...account, env: { KANDEV_AGENT_DIR: "state" } }).data).toBe("D:\\work\\state\\data");
  });

  test("[G9] the profile's folders move into the home, and the system's variables pass", async ({ machine }) => {
    Object.assign(machine.env, {
      SYSTEMROOT: "C:\\Windows",
      APPDATA: "C:\\real",
      LOCALAPPDATA: "C:\\real",
      TEMP: "C:\\real",
    });
    const { plan } = await planOn("win32", machine, {
      native: { command: "x", acp: ["acp"], acpOn: { win32: ["w"] } },
    });

    expect(plan.argv).toEqual(["fake", "w"]);
    expect(plan.env).toMatchObject({ SYSTEMROOT: "C:\\Windows", USERPROFILE: plan.home.path, TEMP: plan.home.temp });
    for (const name of ["APPDATA", "LOCALAPPDATA"]) expect(plan.env[name]).toContain(plan.home.path);
  });

  test("a version manager's Node has no `bin` folder", ({ machine }) => {
    machine.env.NVM_HOME = join(machine.root, "nvm");
    for (const version of ["v22.9.0", "v22.10.0"]) put(join(machine.env.NVM_HOME, version, "node.exe"), "");

    expect(managedNodes(contextOn("win32", machine))[0]).toEqual({
      version: "22.10.0",
      bin: join(machine.env.NVM_HOME, "v22.10.0"),
    });
  });
});

describe("macOS", () => {
  test("[F9] a sign of a keychain login counts there, and not on Linux", async ({ machine }) => {
    put(join(machine.home, ".fake.json"), { account: { email: "a@example.com" } });
    const credentials = { keychain: [{ path: ".fake.json", key: "account", os: "darwin" as const }] };

    expect((await planOn("darwin", machine, { credentials })).account.auth.reason).toContain("keychain");
    expect((await planOn("linux", machine, { credentials })).account.auth.reason).not.toContain("keychain");
  });

  test("[F41] a socket's path has four bytes less than on Linux", async ({ machine }) => {
    const { plan } = await planOn("linux", machine, {});
    const socket = "s".repeat(105 - Buffer.byteLength(plan.home.path));

    await planOn("linux", machine, { socket });
    await expect(planOn("darwin", machine, { socket })).rejects.toMatchObject({ code: "HOME_PATH_TOO_LONG" });
  });

  test("[G14] the process table is read from `ps`, without zombies", () => {
    const table = parsePs(
      [
        "  501     1   501 Ss   Sat Jan  2 13:00:00 2027     /usr/bin/node agent.js MARK=abc",
        "12345   501   501 Z+   Sat Jan  2 13:00:01 2027     (sleep)",
        "12346   501 12346 R+   Sat Jan 12 13:00:01 2027     sleep 9",
      ].join("\n"),
    );

    expect(table.map(({ pid, parent, leader, carries }) => [pid, parent, leader, carries("MARK=abc")])).toEqual([
      [501, 1, 501, true],
      [12346, 501, 12346, false],
    ]);
  });
});
