import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Engine } from "../../engines/engine.js";
import { put } from "../../support/program.js";
import { loopbackCertificate } from "../../support/registry-certificate.js";
import { shareRig } from "./rig.js";

const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.test", ...args], { cwd, encoding: "utf8" });

/** What the sandbox and the containers must do beyond the conformance suite. */
export function confinement(engine: Engine) {
  const uid = engine.user?.uid ?? 0;

  describe(`confinement in ${engine.title}`, () => {
    const rig = shareRig(engine, async ({ machine }) => {
      await machine.addAgent({ descriptor: { terminal: { args: ["tui"] } } });
      const adapter = { package: "fake-acp", version: "1.0.0" };
      machine.addDescriptor({ id: "nesting", name: "nesting", adapter, innerSandbox: true });
      put(join(machine.home, ".gitconfig"), "[user]\nname = Ada Tester\nemail = ada@example.test\n");
    });

    async function open(more: string[] = [], env: Record<string, string> = {}, id = "fake") {
      const place = await rig.place();
      const agent = rig.kandev.with({ env }).run(id, ...place.flags, ...more);
      const sh = (command: string) => agent.act("run", { command });
      return { ...place, agent, sh, [Symbol.asyncDispose]: async () => void (await agent.close()) };
    }
    const homePath = async (home: string) => (await rig.kandev("home", "path", "fake", "--home", home)).stdout.trim();

    test("[G13] [F31] has the home at /root, a read-only store and no privileges, and its files are the caller's", async () => {
      await using run = await open(["--network", "none"]);
      const { script, ...report } = await run.agent.act("report");
      expect(report).toMatchObject({ uid, home: "/root", cwd: run.folder });
      expect((await run.sh('node -p "os.userInfo().homedir"')).stdout).toBe("/root\n");
      await expect(run.agent.act("write", { path: join(dirname(script), "added"), text: "" })).rejects.toThrow(/EROFS/);
      expect((await run.sh("grep -E 'CapEff|CapBnd|NoNewPrivs' /proc/self/status | cut -f2")).stdout).toMatch(
        /^0+\n0+\n1\n$/,
      );
      expect((await run.sh("tail -n +3 /proc/net/dev | cut -d: -f1")).stdout.trim()).toBe("lo");
      for (const path of [rig.machine.home, rig.machine.dir]) expect((await run.sh(`test -e ${path}`)).code).toBe(1);

      for (const path of ["~/made/file", "made/file"]) await run.agent.act("write", { path, text: "" });
      const owners = [lstatSync(join(run.folder, "made/file")).uid];
      const homes = join(rig.machine.dir, "homes");
      const made = readdirSync(homes, { recursive: true, encoding: "utf8" }).filter((path) =>
        path.endsWith("made/file"),
      );
      expect([...owners, ...made.map((path) => lstatSync(join(homes, path)).uid)]).toEqual([uid, uid]);
    });

    test("[G9] gives the agent the plan's variables and no others", async () => {
      const { flags } = await rig.place();
      const { env } = await rig.kandev.act(["fake", ...flags], "report");
      const plan = JSON.parse((await rig.kandev("run", "fake", ...flags, "--dry-run", "--json")).stdout);
      expect(Object.keys(env).sort()).toEqual(Object.keys(plan.env).sort());
      expect(Object.keys(env)).not.toContain("DOCKER_HOST");
    });

    test("gives the agent's own UI the caller's terminal", async () => {
      const inTerminal = 'exec script --quiet --return --command "$(printf "%q " "$@")" /dev/null';
      const kandev = rig.behind(["env", "SHELL=/bin/bash", "bash", "-c", inTerminal, "bash"]);
      const outcome = await kandev.start("tui", "fake", ...(await rig.place()).flags).exited;
      expect(outcome).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('"terminal":true') });
    });

    test("[F28] commits in a linked worktree, and does not see the main checkout", async () => {
      const { folder: main } = await rig.place();
      put(join(main, "untracked"), "private");
      git(main, "init", "-q");
      git(main, "commit", "-q", "--allow-empty", "-m", "first");
      const { folder, flags } = await rig.place();
      git(main, "worktree", "add", "-q", folder);
      const command = `git commit -q --allow-empty -m inside && ls -A ${main}`;
      expect(await rig.kandev.act(["fake", ...flags], "run", { command })).toMatchObject({ code: 0, stdout: ".git\n" });
      expect(git("/", `--git-dir=${main}/.git`, "log", "--all", "--format=%s")).toContain("inside");
    });

    test("[F29] passes the proxy and a readable CA file, and warns that a container cannot reach loopback", async () => {
      const certificate = loopbackCertificate().cert;
      const proxy = rig.machine.registry.url;
      const NODE_EXTRA_CA_CERTS = put(join(rig.machine.home, "company/ca.pem"), certificate);
      await rig.kandev.json("install", "fake");
      await using run = await open([], { HTTPS_PROXY: proxy, NO_PROXY: "example.test", NODE_EXTRA_CA_CERTS });
      const { env } = await run.agent.act("report");
      expect(env).toMatchObject({ HTTPS_PROXY: proxy, NO_PROXY: "example.test" });
      expect(await run.agent.act("read", { path: env.NODE_EXTRA_CA_CERTS })).toEqual({
        text: expect.stringContaining(certificate.trim()),
      });
      expect(/HTTPS_PROXY.*loopback/.test(run.agent.stderr)).toBe(engine.executor !== "sandbox");
    });

    test("[F32] sees a file that was replaced by a rename, from either side", async () => {
      await using run = await open();
      await run.agent.act("write", { path: "~/login", text: "old" });
      const home = await homePath(run.home);
      renameSync(put(join(home, "draft"), "from outside"), join(home, "login"));
      expect(await run.agent.act("read", { path: "~/login" })).toEqual({ text: "from outside" });
      expect((await run.sh("cd && echo from inside > draft && mv -f draft login")).code).toBe(0);
      expect(readFileSync(join(home, "login"), "utf8")).toBe("from inside\n");
    });

    test("[G12] [F31] mounts extra folders read-only, on points of the caller's, and never through a link", async () => {
      const [data, elsewhere] = [join(rig.machine.root, "data"), join(rig.machine.root, "elsewhere")];
      put(join(data, "file"), "mounted");
      mkdirSync(elsewhere);
      const { flags, home } = await rig.place();
      const launch = ["fake", ...flags, "--mount", `${data}:/root/deep/data`];
      const { stdout, stderr } = await rig.kandev.act(launch, "run", {
        command: "cd ~/deep/data; cat file; touch new",
      });
      expect([stdout, stderr]).toEqual(["mounted", expect.stringContaining("Read-only")]);
      expect(lstatSync(join(await homePath(home), "deep/data")).uid).toBe(uid);

      for (const path of ["~/deep/data", "~/deep"]) {
        await rig.kandev.act(["fake", ...flags], "link", { path, target: elsewhere });
        expect(await rig.kandev.error("probe", ...launch)).toMatchObject({ code: "UNSAFE_HOME" });
      }
      expect(existsSync(join(elsewhere, "data"))).toBe(false);
    });

    test("[F30] lets bubblewrap work inside for an agent that needs it, and still guards the kernel's settings", async () => {
      const inner = "bwrap --unshare-all --ro-bind / / --dev /dev";
      await using nesting = await open([], {}, "nesting");
      expect(await nesting.sh(`${inner} echo inside`)).toMatchObject({ stdout: "inside\n" });
      // Through a new /proc the machine's root could write those settings.
      expect((await nesting.sh(`${inner} --proc /proc true`)).code === 0).toBe(uid !== 0);
      expect((await nesting.sh("test -w /proc/sys/kernel/core_pattern")).code).toBe(1);
      expect((await nesting.sh("grep Seccomp: /proc/self/status")).stdout.includes("2")).toBe(
        engine.executor !== "sandbox",
      );

      await using plain = await open();
      const controls =
        "/proc/sys/vm /proc/sys/kernel/core_pattern /proc/sysrq-trigger /proc/irq /proc/bus /proc/fs /sys";
      expect((await plain.sh(`find ${controls} -type f -writable`)).stdout).toBe("");
      expect((await plain.sh(`${inner} --proc /proc true`)).code).toBe(1);
    });
  });
}
