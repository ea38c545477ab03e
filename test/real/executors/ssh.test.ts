import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test as base, describe, expect } from "vitest";
import { provided } from "../../engines/engine.js";
import { configureSsh, sshEngine, targetFolders } from "../../engines/ssh.js";
import { until } from "../../support/observe.js";
import { put } from "../../support/program.js";
import { conformance } from "./conformance.js";
import { createRig, processesWith, type Rig } from "./rig.js";
import { onTerminal } from "./ssh-terminal.js";

conformance(sshEngine());

const test = base.extend<{ rig: Rig }>({
  rig: async ({}, use) => {
    const rig = await createRig(sshEngine());
    await rig.machine.addAgent({ settings: { journal: undefined }, descriptor: { terminal: { args: ["tui"] } } });
    await use(rig);
    await rig[Symbol.asyncDispose]();
  },
});

const on = (host: string) => ["fake", "--executor", "ssh", "--host", host];
const logins = () =>
  readFileSync(join(provided("SSH"), "../ssh.log"), "utf8").match(/Accepted publickey for noisy/g)?.length ?? 0;

describe("ssh", () => {
  test.for(["tcsh", "fish", "noisy"])(
    "works through the login shell %s, and shows nothing of it",
    async (shell, { rig }) => {
      await rig.kandev.json("install", "fake");
      const odd = `it's "$HOME" !! \\ \n`;
      const agent = rig.kandev.run(...on(`${shell}@target`), "--", odd);
      expect(await agent.act("report")).toMatchObject({ argv: [odd], uid: Number(provided("UID")) });
      const { exitCode, stdout, stderr } = await agent.close();
      expect(exitCode).toBe(0);
      expect(stdout + stderr).not.toMatch(/Welcome|motd|mail/);
    },
  );

  test("[G7] a warm launch is one connection, and writes nothing to the account's home", async ({ rig }) => {
    const { home } = targetFolders(rig.machine);
    const command = "grep -z ^HOME= /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/environ";
    expect((await rig.kandev.act(on("noisy@target"), "run", { command })).stdout).toBe(`HOME=${home}\0`);
    const before = logins();
    await rig.kandev.act(on("noisy@target"), "write", { path: "here", text: "" });
    expect(logins() - before).toBe(1);
    expect(readdirSync(home)).toEqual([]);
  });

  test("[F27] the user's configuration cannot forward their keys, force a terminal or replace our command", async ({
    rig,
  }) => {
    const socket = join(rig.machine.root, "keys");
    const keys = spawn("ssh-agent", ["-D", "-a", socket], { stdio: "ignore" });
    try {
      await until(() => existsSync(socket));
      configureSsh(rig.machine, { lines: "ForwardAgent yes\nForwardX11 yes\nRequestTTY force\nRemoteCommand exit 3" });
      const command = "tr '\\0' '\\n' </proc/$(cut -d' ' -f4 /proc/$PPID/stat)/environ | grep -o '^SSH_[A-Z_]*' | sort";
      const { stdout } = await rig.kandev
        .with({ env: { SSH_AUTH_SOCK: socket } })
        .act(on("target"), "run", { command });
      expect(stdout).toBe("SSH_CLIENT\nSSH_CONNECTION\n");
    } finally {
      keys.kill();
    }
  });

  test("a Node that only nvm knows of is found, past one that is too old", async ({ rig }) => {
    const { home, bin } = targetFolders(rig.machine);
    // Its shell, unlike bash, reads no file that could add to PATH.
    const plain = on("noisy@target");
    configureSsh(rig.machine, { path: "/nowhere" });
    expect(await rig.kandev.error("probe", ...plain)).toMatchObject({
      code: "EXECUTOR_UNAVAILABLE",
      message: "There is no Node 20 or newer on the host `noisy@target`",
    });

    const older = put(join(bin, "older.cjs"), 'Object.defineProperty(process.versions, "node", { value: "18.19.0" })');
    put(join(bin, "node"), `#!/bin/sh\nexec ${provided("SSH_NODE")} -r ${older} "$@"`);
    expect(await rig.kandev.error("probe", ...plain)).toMatchObject({ code: "NODE_TOO_OLD" });

    mkdirSync(join(home, ".nvm/versions/node/v24.0.0/bin"), { recursive: true });
    symlinkSync(provided("SSH_NODE"), join(home, ".nvm/versions/node/v24.0.0/bin/node"));
    expect((await rig.kandev.act(plain, "report")).node.path).toBe(provided("SSH_NODE"));
  });

  test("[F7] a host that refuses us is an error in ssh's own words", async ({ rig }) => {
    expect(await rig.kandev.error("probe", ...on("stranger@target"))).toMatchObject({
      code: "EXECUTOR_UNAVAILABLE",
      message: expect.stringContaining("Permission denied"),
      hint: expect.stringContaining("ssh stranger@target true"),
    });
  });

  test("[G14] a dropped connection is told from an agent's own 255, and ends all on the target", async ({ rig }) => {
    const { flags, mark } = await rig.place();
    const own = rig.kandev.run("fake", ...flags);
    await own.initialize();
    own.act("exit", { code: 255 }).catch(() => {});
    expect(await own.exited).toMatchObject({ exitCode: 255, stderr: expect.not.stringContaining("EXECUTOR") });

    const cut = rig.kandev.run("fake", ...flags, "--env", 'FAKE_AGENT={"stubborn":true,"children":["detached"]}');
    await cut.initialize();
    const children = readFileSync(`/proc/${cut.child.pid}/task/${cut.child.pid}/children`, "utf8").trim().split(" ");
    const client = Number(children.find((pid) => readFileSync(`/proc/${pid}/comm`, "utf8") === "ssh\n"));
    // Ctrl-C at a terminal reaches it too.
    process.kill(client, "SIGINT");
    expect(await cut.act("echo", { text: "alive" })).toEqual({ text: "alive" });
    process.kill(client, "SIGKILL");
    expect((await cut.exited).stderr).toMatch(/error\[EXECUTOR_UNAVAILABLE\].*connection to the host .* was lost/);
    await until(() => processesWith("environ", mark).length === 0);
  });

  test("`login` reads the keyboard, hears Ctrl-C and returns its own exit code", async ({ rig }) => {
    const script = `#!/bin/sh\ntrap 'echo interrupted; exit 9' INT\necho code?; read code; echo "got $code in $HOME"; sleep 60`;
    put(join(targetFolders(rig.machine).bin, "asks-cli"), script);
    await rig.machine.addNativeAgent({ id: "asks", descriptor: { login: { args: ["login"] } } });
    const args = ["login", "asks", ...rig.flags];
    const { exitCode, output } = await onTerminal(rig.machine, args, { "code?": "1234\r", "got 1234": "\x03" });
    expect(output).toContain(`got 1234 in ${targetFolders(rig.machine).state}/homes/asks/default`);
    expect(output.join()).toContain("interrupted");
    expect(exitCode).toBe(9);
  });

  test("[G12] `tui` has a terminal on the target, its variables and its exit code", async ({ rig }) => {
    const { flags, cwd } = await rig.place();
    const { exitCode, output } = await onTerminal(rig.machine, ["tui", "fake", ...flags, "--env", "KEY=made-up"]);
    expect(exitCode).toBe(0);
    expect(JSON.parse(output.at(-1)!)).toMatchObject({ terminal: true, cwd, env: { KEY: "made-up" } });
  });
});
