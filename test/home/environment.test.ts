import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, put, test } from "../support/fixture.js";
import { snapshot } from "../support/observe.js";

const each = (names: string[], value: (name: string) => string) =>
  Object.fromEntries(names.map((name) => [name, value(name)]));

test("[G8] [G9] an agent finds no decoy secret, and the real home is byte for byte unchanged", async ({ machine }) => {
  await machine.addAgent({ descriptor: { credentials: { files: [{ path: ".fake/auth.json" }] } } });
  const files = [".ssh/id_ed25519", ".aws/credentials", ".netrc", ".config/gh/hosts.yml", ".fake/history", ".bashrc"];
  for (const file of files) put(join(machine.home, file), "decoy-file");
  put(join(machine.home, ".npmrc"), "//127.0.0.1:9/:_authToken=decoy-npm\n");
  put(join(machine.home, ".gitconfig"), "[user]\nname=A\nemail=a@example.com\n[http]\nextraHeader=decoy-git\n");
  put(join(machine.home, ".fake/auth.json"), { token: "made-up-login" });
  const secrets = ["AWS_SECRET_ACCESS_KEY", "GITHUB_TOKEN", "OPENAI_API_KEY", "NPM_TOKEN", "DATABASE_URL", "ANYTHING"];
  const before = snapshot(machine.home);

  const agent = machine.kandev.with({ env: each(secrets, (name) => `decoy-${name}`) }).run("fake");
  await agent.prompt(await agent.open(machine.workspace), 'write {"path":"~/.fake/auth.json","text":"changed"}');
  const report = await agent.act("report");
  const seen = [report, await agent.act("files"), await agent.act("files", { path: report.temp })];
  const git = await agent.act("run", { command: "git config --list" });
  await agent.close();

  expect(git.stdout).toContain("a@example.com");
  expect(JSON.stringify([seen, git])).not.toContain("decoy-");
  expect(snapshot(machine.home)).toEqual(before);
});

describe("[G9] the environment", () => {
  test("locale, terminal, proxy and CA settings and the descriptor's variables pass", async ({ machine, kandev }) => {
    const env = { set: { FAKE_NO_UPDATE: "1" }, pass: ["FAKE_BASE_URL", "VENDOR_*"] };
    await machine.addNativeAgent({ descriptor: { env } });
    const passed = {
      ...each(["LC_ALL", "LANG"], () => "C.UTF-8"),
      ...each(["HTTPS_PROXY", "http_proxy", "FAKE_BASE_URL"], () => "http://127.0.0.1:9"),
      ...{ TERM: "xterm-256color", TZ: "Europe/Paris", NO_PROXY: "localhost", VENDOR_REGION: "eu" },
      SSL_CERT_FILE: put(join(machine.root, "ca.pem"), ""),
      PATH: machine.env.PATH,
    };

    const report = await kandev.with({ env: { ...passed, FAKE_NO_UPDATE: "0" } }).act("fake", "report");
    expect(report.env).toMatchObject({ ...passed, FAKE_NO_UPDATE: "1" });
  });

  test("[F36] nesting markers, npm's variables and what relocates state do not pass", async ({ machine, kandev }) => {
    const env = { pass: ["FAKE_*"], relocating: { FAKE_HOME: ".fake" } };
    await machine.addNativeAgent({ descriptor: { env } });
    const moving = ["FAKE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "NODE_PATH"];
    const inherited = {
      ...each([...moving, "CLAUDECODE", "npm_config_prefix", "npm_lifecycle_event"], (name) => `/nowhere/${name}`),
      NODE_OPTIONS: "--title=/nowhere/title",
    };

    const report = await kandev.with({ env: inherited }).act("fake", "report");
    expect(JSON.stringify(report.env)).not.toContain("/nowhere/");
  });

  test("`--env` passes a variable or sets one, and values stay text", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const text = `a=b "c" $(touch x) 'é'\n%PATH%`;
    const flags = ["--env", "INHERITED", "--env", `GIVEN=${text}`, "--env", "EMPTY="];

    const report = await kandev.with({ env: { INHERITED: "yes" } }).act(["fake", ...flags], "report");
    expect(report.env).toMatchObject({ INHERITED: "yes", GIVEN: text, EMPTY: "" });
  });

  test.for(["HOME=/elsewhere", "FAKE_HOME=/elsewhere", "=value", "TWO WORDS=x"])(
    "`--env %s` is refused",
    async (assignment, { machine, kandev }) => {
      await machine.addNativeAgent({ descriptor: { env: { relocating: { FAKE_HOME: ".fake" } } } });

      expect(await kandev.error("probe", "fake", "--env", assignment)).toMatchObject({ code: "USAGE", exitCode: 2 });
    },
  );

  test("[F37] a toolchain's shim still finds its installs in the real home", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    put(join(machine.home, ".rustup/version"), "rustc 1.99");
    put(join(machine.root, "asdf/version"), " ruby 4");
    const shim = (variable: string, folder: string) => `#!/bin/sh\ncat "\${${variable}:-$HOME/${folder}}/version"\n`;
    put(join(machine.bin, "rustc"), shim("RUSTUP_HOME", ".rustup"));
    put(join(machine.bin, "ruby"), shim("ASDF_DATA_DIR", ".asdf"));

    const withRoot = kandev.with({ env: { ASDF_DATA_DIR: join(machine.root, "asdf") } });
    expect((await withRoot.act("fake", "run", { command: "rustc && ruby" })).stdout).toBe("rustc 1.99 ruby 4");
  });
});

describe("[G9] [F27] git", () => {
  const commit = "git add -A && git commit -q --allow-empty -m work && git show --name-only --format='%an <%ae>'";

  test("a commit has the user's name and ignore rules, and git has nothing else of theirs", async ({ machine }) => {
    await machine.addNativeAgent();
    const name = 'Zoë \\"Z\\" O\'Neil #1';
    const more = "[credential]\nhelper = store\n[commit]\ngpgsign = true\n[alias]\nyolo = push -f\n";
    put(join(machine.home, ".gitconfig"), `[user]\nname = "${name}"\nemail = zoe@example.com\n${more}`);
    put(join(machine.home, ".config/git/ignore"), ".env.local\n");
    for (const file of [".env.local", "code.txt"]) put(join(machine.workspace, file), "x");
    execFileSync("git", ["init", "-q"], { cwd: machine.workspace, env: machine.env });

    const agent = machine.kandev.with({ env: { SSH_AUTH_SOCK: join(machine.root, "agent.sock") } }).run("fake");
    expect((await agent.act("run", { command: commit })).stdout).toBe(
      `Zoë "Z" O'Neil #1 <zoe@example.com>\n\ncode.txt\n`,
    );
    expect((await agent.act("run", { command: "git config --global --list" })).stdout).not.toMatch(/store|gpg|yolo/);
    expect((await agent.act("report")).env).not.toHaveProperty("SSH_AUTH_SOCK");
  });

  test("launches that share a home each get their workspace's identity, as it is now", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const job = join(machine.root, "job");
    const include = put(join(machine.home, "job.gitconfig"), "[user]\nemail = me@job.example\n");
    const personal = "[user]\nname = Me\nemail = me@home.example\n";
    put(join(machine.home, ".gitconfig"), `${personal}[includeIf "gitdir:${job}/"]\npath = ${include}\n`);
    for (const folder of [job, machine.workspace]) execFileSync("git", ["init", "-q", folder], { env: machine.env });

    const agents = [kandev.run("fake"), kandev.run("fake", "--cwd", job)];
    await Promise.all(agents.map((agent) => agent.initialize()));
    const commits = await Promise.all(agents.map((agent) => agent.act("run", { command: commit })));
    expect(commits.map(({ stdout }) => stdout.trim())).toEqual(["Me <me@home.example>", "Me <me@job.example>"]);

    put(include, "[user]\nemail = me@new-job.example\n");
    expect((await kandev.act(["fake", "--cwd", job], "run", { command: commit })).stdout).toContain("new-job");
  });
});
