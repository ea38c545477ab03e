import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { addMuse, authFiles, installMuse } from "../stand-ins/muse.js";
import { listFiles } from "../support/fake-agent/actions.js";
import { createMachine } from "../support/machine.js";
import { snapshot, until } from "../support/observe.js";
import { put } from "../support/program.js";

// One install serves every test; each starts with no homes and no login.
const machine = await createMachine();
afterAll(() => machine[Symbol.asyncDispose]());
const { kandev, registry, workspace } = machine;
const launcher = await addMuse(machine);
const installed = await kandev.json("install", "muse");

const userLogin = join(machine.home, ".config/muse/auth.json");
const withKey = kandev.with({ env: { META_API_KEY: "made-up-meta-key" } });
const ask = async (cli: typeof kandev, text: string, ...flags: string[]) =>
  JSON.parse((await cli.json("prompt", "muse", text, ...flags)).text);
const homePath = async () => (await kandev("home", "path", "muse")).stdout.trim();

beforeEach(() => {
  for (const path of [join(machine.home, ".config"), join(machine.dir, "homes")]) {
    rmSync(path, { recursive: true, force: true });
  }
});

describe("[REQ-AGENTS-MUSE-ACP-002] launching Muse", () => {
  test("the pinned adapter runs from the store, and a probe passes without a login", async () => {
    expect(installed).toMatchObject({ id: "muse-acp", package: "@bex-co/muse-code-acp", version: "0.11.0" });
    registry.requests.length = 0;

    const probe = await kandev.json("probe", "muse");
    expect(probe).toMatchObject({ status: "ok", agentInfo: { name: "@bex-co/muse-code-acp", version: "0.11.0" } });
    expect(JSON.stringify(probe.models)).toContain("muse-spark-1.2");
    expect(JSON.stringify(probe.modes)).toContain("readOnly");
    expect(JSON.stringify(probe.authMethods)).toContain("meta-api-key");
    expect(registry.requests).toEqual([]);
  });

  test("`show` gives the equivalent npx command", async () => {
    expect((await kandev("show", "muse")).stdout).toContain("npx --yes --prefer-offline @bex-co/muse-code-acp@0.11.0");
  });

  test("the terminal UI is the native `muse`, in the isolated home, with model and resume mapped", async () => {
    const { stdout } = await kandev("tui", "muse", "--model", "muse-spark-2", "--resume", "abc");

    const { argv, home, env } = JSON.parse(stdout);
    expect(argv.join(" ")).toMatch(/^(resume abc --model muse-spark-2|--model muse-spark-2 resume abc)$/);
    expect(home).toBe(await homePath());
    expect(env.MUSE_NO_AUTO_UPDATE).toBe("1");
  });

  test("stdio and HTTP MCP servers go in `session/new`, and leave no file behind", async () => {
    const config = put(join(machine.root, "mcp.json"), {
      mcpServers: {
        files: { command: "/bin/cat", args: ["-u"], env: { TOKEN: "made-up-mcp-secret" } },
        web: { type: "http", url: "http://127.0.0.1:9/mcp", headers: { Authorization: "made-up-mcp-secret" } },
      },
    });

    expect((await ask(withKey, "settings", "--mcp-config", config)).mcpServers).toMatchObject({
      files: { type: "stdio", command: "/bin/cat", args: ["-u"], env: { TOKEN: "made-up-mcp-secret" } },
      web: { type: "http", url: "http://127.0.0.1:9/mcp", headers: { Authorization: "made-up-mcp-secret" } },
    });
    expect(readdirSync(workspace)).toEqual([]);
    expect(JSON.stringify(listFiles(machine.temp))).not.toContain("made-up-mcp-secret");
  });

  test("the adapter's overlay lies in a private temp folder, which goes even when the adapter is killed", async () => {
    const agent = withKey.run("muse");
    const session = await agent.open(workspace);
    const { env, temp } = JSON.parse((await agent.prompt(session, "report")).text);
    expect(env.XDG_CONFIG_HOME.startsWith(join(temp, "muse-code-acp-"))).toBe(true);
    expect(statSync(temp).mode & 0o777).toBe(0o700);

    const parent = JSON.parse((await agent.prompt(session, 'run {"command":"ps -o ppid= -p $PPID"}')).text);
    process.kill(Number(parent.stdout), "SIGKILL");
    expect((await agent.exited).exitCode).toBe(137);
    await until(() => !existsSync(temp));
  });

  test("a `hostCompatibility` mismatch is shown and does not block, and a match is not shown", async () => {
    expect(await withKey("prompt", "muse", "hello", "--json")).toMatchObject({ exitCode: 0, stderr: "" });

    const newer = await installMuse(join(machine.root, "newer"), { version: "1.5.5" });
    const onNewer = withKey.with({ env: { PATH: `${join(newer, "..")}:${machine.env.PATH}` } });
    const { exitCode, stdout, stderr } = await onNewer("prompt", "muse", "hello");
    expect({ exitCode, stdout: stdout.trim() }).toEqual({ exitCode: 0, stdout: "You said: hello" });
    expect(stderr).toContain("not verified");
  });
});

describe("[REQ-AGENTS-MUSE-ACP-003] Muse's credentials and sessions", () => {
  test("`auth.json` is the only file copied, and the real home and `muse` are unchanged", async () => {
    put(userLogin, authFiles.loggedIn("made-up-users-login"));
    put(join(machine.home, ".config/muse/trust.json"), { schema_version: 1, projects: {} });
    put(join(machine.home, ".config/muse/skills/a/SKILL.md"), "A skill");
    const before = [snapshot(machine.home), snapshot(join(launcher, ".."))];

    expect(await ask(kandev, "whoami")).toEqual({ source: "file", secret: "made-up-users-login" });
    expect(listFiles(join(await homePath(), ".config/muse"))).toEqual({
      "auth.json": { mode: 0o600, text: readFileSync(userLogin, "utf8") },
    });
    expect([snapshot(machine.home), snapshot(join(launcher, ".."))]).toEqual(before);
  });

  test("[G11] META_API_KEY beats the login", async () => {
    put(userLogin, authFiles.loggedIn());

    expect(await ask(withKey, "whoami")).toEqual({ source: "env", secret: "made-up-meta-key" });
    expect((await withKey.json("show", "muse")).auth.source).toBe("env");
    expect((await ask(withKey, "whoami", "--auth", "file")).source).toBe("file");
  });

  test.for(["loggedOut", "otherProvider", "keychain"] as const)("[F9] a %s file is no login", async (form) => {
    put(userLogin, authFiles[form]);

    expect((await kandev.json("show", "muse")).auth.source).toBe("none");
    const { code, message, hint } = await kandev.error("prompt", "muse", "hello");
    expect(code).toBe("AUTH_REQUIRED");
    expect(hint).toMatch(/kandev agent login muse/);
    expect(hint).toContain("META_API_KEY");
    expect(`${message}${hint}`.includes("keychain")).toBe(form === "keychain");
    expect(existsSync(join(await homePath(), ".config/muse/auth.json"))).toBe(false);
  });

  test("XDG_CONFIG_HOME and XDG_DATA_HOME say where the user's login is, and never reach Muse", async () => {
    const [config, data] = [join(machine.root, "xdg-config"), join(machine.root, "xdg-data")];
    put(join(config, "muse/auth.json"), authFiles.loggedIn("made-up-moved-login"));
    const moved = kandev.with({ env: { XDG_CONFIG_HOME: config, XDG_DATA_HOME: data } });

    expect((await ask(moved, "whoami")).secret).toBe("made-up-moved-login");
    expect((await moved("login", "muse")).exitCode).toBe(0);
    const { env } = JSON.parse((await moved("tui", "muse")).stdout);
    expect([env.XDG_CONFIG_HOME, env.XDG_DATA_HOME]).toEqual([undefined, undefined]);
    expect(readFileSync(join(config, "muse/auth.json"), "utf8")).toContain("made-up-moved-login");
    expect(existsSync(data)).toBe(false);
  });

  test("`login` signs in the home alone", async () => {
    expect(await kandev("login", "muse")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("ABCD-EFGH") });

    expect((await ask(kandev, "whoami")).secret).toBe("made-up-login-of-this-home");
    expect((await kandev.json("show", "muse")).auth.source).toBe("home");
    expect(existsSync(userLogin)).toBe(false);
  });

  test("[G15] a client's sign-in button, which appends `--cli login`, reaches the isolated home", async () => {
    expect(await kandev("run", "muse", "--home", "editor", "--cli", "login")).toMatchObject({ exitCode: 0 });

    expect((await ask(kandev, "whoami", "--home", "editor")).secret).toBe("made-up-login-of-this-home");
    expect(existsSync(userLogin)).toBe(false);
  });

  test("[F26] a session resumes natively in a new process", async () => {
    const { sessionId } = await withKey.json("prompt", "muse", "first");

    const second = await withKey.json("prompt", "muse", "second", "--resume", sessionId);
    expect(second).toMatchObject({ sessionId, stopReason: "end_turn", text: "You said: second" });
    const logs = Object.values(listFiles(join(await homePath(), ".local/share/muse/sessions")));
    expect(logs).toMatchObject([{ text: expect.stringMatching(/first.*\n.*second/) }]);
  });
});

test("Muse's own ACP mode needs no adapter, and asks for a login at `session/new`", async () => {
  registry.requests.length = 0;

  expect(await kandev.json("probe", "muse-native")).toMatchObject({ status: "auth_required" });
  expect((await withKey.json("prompt", "muse-native", "hello")).text).toBe("You said: hello");
  expect(registry.requests).toEqual([]);
});
