import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { listFiles } from "../support/fake-agent/actions.js";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { snapshot } from "../support/observe.js";

const AUTH = ".fake/auth.json";
const descriptor = {
  credentials: { keys: [{ env: "FAKE_API_KEY" }], files: [{ path: AUTH }], keyBeatsLogin: true },
  settings: [{ path: ".fake/settings.json", follow: ["headers"], defaults: { quiet: true } }],
  env: { pass: ["FAKE_HEADERS"] },
};
const env = {
  FAKE_API_KEY: "hidden-key-value",
  FAKE_HEADERS: "Authorization: hidden-header-value",
  INHERITED: "hidden-inherited-value",
  HTTPS_PROXY: "http://me:hidden-proxy-password@127.0.0.1:9",
};

function addSecrets(machine: Machine) {
  put(join(machine.home, AUTH), { token: "hidden-login" });
  put(join(machine.home, ".fake/settings.json"), { headers: "hidden-setting" });
  return machine.kandev.with({ env });
}

describe("[G12] secrets", () => {
  test("a plan shows none, as text or as JSON", async ({ machine }) => {
    await machine.addNativeAgent({ descriptor });
    const kandev = addSecrets(machine);
    const login = Buffer.from('{"token":"hidden-login"}').toString("base64");

    for (const flags of [[], ["--json"], ["--json", "--auth", "file"]]) {
      const { stdout, stderr } = await kandev("run", "fake", "--dry-run", "--env", "INHERITED", ...flags);
      expect(stdout).toContain("INHERITED");
      expect(stdout + stderr).not.toMatch(new RegExp(`hidden-|${login.slice(0, 24)}`));
    }
  });

  test("none is in a process list, in `ps`, in `show` or in our records of a running agent", async ({ machine }) => {
    await machine.addNativeAgent({ descriptor });
    const kandev = addSecrets(machine);
    const agent = kandev.run("fake", "--env", "INHERITED");
    const { pid, env: seen } = await agent.act("report");
    expect(seen).toMatchObject(env);

    const argv = execFileSync("ps", ["-ww", "-o", "args=", "-p", `${pid},${agent.child.pid}`], { encoding: "utf8" });
    const records = snapshot(machine.dir).filter(({ name }) => !name.includes("/.fake/"));
    expect(JSON.stringify([argv, records, await kandev.json("ps"), await kandev.json("show", "fake")])).not.toMatch(
      /hidden-/,
    );
  });

  test("an error hides those that the agent printed", async ({ machine }) => {
    await machine.addNativeAgent({ descriptor, settings: { die: "initialize", leak: Object.keys(env) } });

    const error = JSON.stringify(await addSecrets(machine).error("probe", "fake", "--env", "INHERITED"));
    expect(error).toContain("rejected");
    expect(error).not.toContain("hidden-");
  });
});

describe("[G12] what an agent leaves in its home", () => {
  test.for([AUTH, ".fake/settings.json", ".fake"])("a link at %s is not followed", async (path, { machine }) => {
    await machine.addNativeAgent({ descriptor: { ...descriptor, credentials: { files: [{ path: AUTH }] } } });
    const kandev = addSecrets(machine);
    const outside = join(machine.root, "outside");
    for (const file of [AUTH, ".fake/settings.json"]) put(join(outside, file), { precious: "outside-content" });
    const before = snapshot(outside);
    await kandev.act("fake", "link", { path: `~/${path}`, target: join(outside, path) });
    put(join(machine.home, AUTH), { token: "newer" });

    const outcome = await kandev("probe", "fake");
    if (outcome.exitCode !== 0) expect(outcome.stderr).toContain("error[UNSAFE_HOME]");
    expect(snapshot(outside)).toEqual(before);
    const home = (await kandev("home", "path", "fake")).stdout.trim();
    expect(JSON.stringify(listFiles(home))).not.toContain("outside-content");
    expect((await kandev("home", "remove", "fake", "--yes")).exitCode).toBe(0);
    expect(snapshot(outside)).toEqual(before);
  });

  test("a pipe in place of a login blocks neither a listing nor a launch", async ({ machine }) => {
    await machine.addNativeAgent({ descriptor });
    const kandev = addSecrets(machine);
    const command = `cd ~/.fake && rm -f auth.json settings.json && mkfifo auth.json settings.json`;
    expect((await kandev.act("fake", "run", { command })).code).toBe(0);

    expect((await kandev("list")).exitCode).toBe(0);
    expect((await kandev("probe", "fake")).stderr).toMatch(/^$|error\[UNSAFE_HOME\]/);
  });
});
