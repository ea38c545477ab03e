import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { randomId } from "../../../base/files.js";
import type { Engine } from "../../engines/engine.js";
import { fakeAgentPackage } from "../../support/fake-agent.js";
import { put } from "../../support/program.js";
import { realTurn } from "./real-turn.js";
import { processesWith, shareRig } from "./rig.js";

const AWKWARD = `a b,c:d"e'f=$g é`;
const PATIENCE = { timeout: 60_000, interval: 200 };

/** What every executor must do. */
export function conformance(engine: Engine) {
  launching(engine);
  realTurn(engine);
}

export function launching(engine: Engine) {
  describe(engine.title, () => {
    const rig = shareRig(engine, async ({ machine }) => {
      const credentials = { keys: [{ env: "FAKE_KEY" }], files: [{ path: ".fake/auth.json" }] };
      await machine.addAgent({ descriptor: { credentials }, settings: { journal: undefined } });
      machine.registry.publish(await fakeAgentPackage({ version: "2.0.0" }));
      put(join(machine.home, ".fake/auth.json"), '{"token":"declared-login"}');
      put(join(machine.home, ".fake/other.json"), "decoy");
      put(join(machine.home, ".ssh/id_decoy"), "decoy");
      chmodSync(join(machine.home, ".ssh"), 0o700);
      put(
        join(machine.home, ".gitconfig"),
        "[user]\nname = Ada Tester\nemail = ada@example.test\n[credential]\nhelper = store\n",
      );
    });

    /** A launch that has answered, with its entry in `ps`. */
    async function start(settings: object = {}) {
      const place = await rig.place();
      const journal = join(place.cwd, "journal");
      const agent = rig.kandev.run(
        "fake",
        ...place.flags,
        "--env",
        `FAKE_AGENT=${JSON.stringify({ ...settings, journal })}`,
      );
      await agent.initialize();
      const listed = (await rig.kandev.json("ps")).find(({ home }: { home: string }) => home === place.home);
      const events = () => readFileSync(join(place.folder, "journal"), "utf8").match(/(?<="event":")\w+/g);
      const left = async () => [
        ...processesWith("environ", place.mark),
        ...((await engine.leftovers?.()) ?? "").split("\n").filter((line) => line.includes(listed.id)),
      ];
      return { agent, listed, events, left };
    }

    test("shakes hands, takes a turn and carries 8 MB each way", async () => {
      const { cwd, flags } = await rig.place();
      const agent = rig.kandev.run("fake", ...flags);
      const session = await agent.open(cwd);
      expect(await agent.prompt(session, "hello")).toEqual({ stopReason: "end_turn", text: "You said: hello" });
      const text = "é∑😀 line\n".repeat(600_000);
      expect(Buffer.byteLength(text)).toBeGreaterThan(8 * 2 ** 20);
      expect((await agent.act("echo", { text })).text === text).toBe(true);
      expect(await agent.close()).toMatchObject({ exitCode: 0 });
    });

    test.each([
      [{ code: 7 }, 7],
      [{ signal: "SIGKILL" }, 137],
    ])("returns the agent's exit %j, with what it wrote to stderr", async (how, exitCode) => {
      const agent = rig.kandev.run("fake", ...(await rig.place()).flags);
      await agent.initialize();
      await agent.act("print", { stderr: "last words\n" });
      agent.act("exit", how).catch(() => {});
      expect(await agent.exited).toMatchObject({ exitCode, stderr: expect.stringContaining("last words") });
    });

    test("[G14] lets an agent end by itself when stdin closes, then ends what it left behind", async () => {
      const { agent, events, left } = await start({ children: ["plain", "orphan"] });
      expect((await left()).length).toBeGreaterThanOrEqual(3);
      expect(await agent.close()).toMatchObject({ exitCode: 0 });
      expect(events()?.at(-1)).toBe("eof");
      await expect.poll(left, PATIENCE).toEqual([]);
    });

    test("[G14] lists an agent in `ps`, and `stop` asks it, warns it, then kills it and all that it started", async () => {
      const { agent, listed, events, left } = await start({ stubborn: true, children: ["stubborn", "detached"] });
      expect(listed).toMatchObject({ agent: "fake", executor: engine.executor });
      expect(await rig.kandev("stop", listed.id)).toMatchObject({ exitCode: 0 });
      await agent.exited;
      await expect.poll(left, PATIENCE).toEqual([]);
      expect([...new Set(events())].slice(-2)).toEqual(["eof", "SIGTERM"]);
      expect(await rig.kandev.json("ps")).toEqual([]);
    });

    test("[G14] [F42] reaps a killed launcher's agent at the next command, and spares a live one", async () => {
      const live = await start();
      const killed = await start({ stubborn: true, children: ["stubborn", "orphan"] });
      killed.agent.child.kill("SIGKILL");
      await killed.agent.exited;
      await rig.kandev.json("list");
      await expect.poll(killed.left, PATIENCE).toEqual([]);
      expect(await live.agent.act("echo", { text: "still here" })).toEqual({ text: "still here" });
      expect(await rig.kandev.json("ps")).toMatchObject([{ id: live.listed.id }]);
      await live.agent.close();
    });

    test("[G8] resumes a session in a new process", async () => {
      const { cwd, flags } = await rig.place();
      const first = rig.kandev.run("fake", ...flags);
      const sessionId = await first.open(cwd);
      await first.prompt(sessionId, "remember the apple");
      await first.close();

      const second = rig.kandev.run("fake", ...flags);
      await second.initialize();
      await second.request("session/load", { sessionId, cwd, mcpServers: [] });
      expect(JSON.stringify(second.updates)).toContain("remember the apple");
      await second.close();
    });

    test("[G2] runs the operator's pin", async ({ onTestFinished }) => {
      const launch = ["fake", ...(await rig.place()).flags];
      expect(await rig.kandev.act(launch, "import")).toEqual({ value: "1.0.0" });
      onTestFinished(() => rig.kandev.json("unpin", "fake"));
      await rig.kandev.json("pin", "fake", "2.0.0");
      expect(await rig.kandev.act(launch, "import")).toEqual({ value: "2.0.0" });
    });

    test("[G9] [G10] [G15] shows the declared login, and no decoy", async () => {
      const decoy = join(rig.machine.home, ".ssh/id_decoy");
      const agent = rig.kandev.with({ env: { DECOY_TOKEN: "decoy" } }).run("fake", ...(await rig.place()).flags);
      agent.handlers["fs/read_text_file"] = ({ path }) => ({ content: readFileSync(path, "utf8") });
      await agent.initialize({ fs: { readTextFile: true, writeTextFile: true }, terminal: true });

      const files = await agent.act("files");
      expect(files[".fake/auth.json"]).toEqual({ mode: 0o600, text: '{"token":"declared-login"}' });
      expect(JSON.stringify([files, (await agent.act("report")).env])).not.toContain("decoy");

      const [direct, asked] = await Promise.allSettled([
        agent.act("read", { path: decoy }),
        agent.act("client", { method: "fs/read_text_file", params: { sessionId: "any", path: decoy } }),
      ]);
      // Only `local` leaves the agent the caller's privileges.
      const reachable = engine.executor === "local";
      expect(direct.status === "fulfilled").toBe(reachable);
      expect(JSON.stringify(asked).includes('"content":"decoy"')).toBe(reachable);
      expect(agent.calls.length > 0).toBe(reachable);
      await agent.close();
    });

    test("[G12] [F43] hands over a key that no command line or plan shows", async () => {
      const secret = `made-up-${randomId()}`;
      const kandev = rig.kandev.with({ env: { FAKE_KEY: secret } });
      const launch = ["fake", ...(await rig.place()).flags, "--auth", "env"];
      const agent = kandev.run(...launch);
      expect((await agent.act("report")).env.FAKE_KEY).toBe(secret);
      expect(processesWith("cmdline", secret)).toEqual([]);
      expect((await agent.act("run", { command: 'stat -c %a "$HOME" "$TMPDIR"' })).stdout).toBe("700\n700\n");
      const outputs = [
        await kandev.json("ps"),
        (await agent.close()).stderr,
        await kandev("run", ...launch, "--dry-run"),
      ];
      expect(JSON.stringify(outputs)).toContain("FAKE_KEY");
      expect(JSON.stringify(outputs)).not.toContain(secret);
    });

    test("takes spaces, commas, colons and quotes in folders, arguments and variables", async () => {
      const { folder, cwd, flags } = await rig.place(AWKWARD);
      const state = join(rig.machine.root, AWKWARD);
      mkdirSync(state);
      cpSync(join(rig.machine.dir, "config"), join(state, "config"), { recursive: true });
      const kandev = rig.kandev.with({ env: { KANDEV_AGENT_DIR: state } });
      const value = `${AWKWARD}\n\`id\` \\`;
      const agent = kandev.run("fake", ...flags, "--env", `ODD=${value}`, "--", AWKWARD, "");
      expect(await agent.act("report")).toMatchObject({ cwd, argv: [AWKWARD, ""], env: { ODD: value } });
      await agent.act("write", { path: AWKWARD, text: "written" });
      await agent.close();
      expect(readFileSync(join(folder, AWKWARD), "utf8")).toBe("written");
    });

    test("[G9] [F27] commits under the user's name, without their credential helper or SSH agent", async () => {
      const { folder, flags } = await rig.place();
      const kandev = rig.kandev.with({ env: { SSH_AUTH_SOCK: join(rig.machine.root, "no-agent") } });
      const command =
        'git init -q && git commit -q --allow-empty -m x && echo "[$(git config credential.helper)$SSH_AUTH_SOCK]"';
      expect(await kandev.act(["fake", ...flags], "run", { command })).toMatchObject({ code: 0, stdout: "[]\n" });
      const author = execFileSync("git", [`--git-dir=${folder}/.git`, "log", "--format=%an <%ae>"], {
        encoding: "utf8",
      });
      expect(author).toBe("Ada Tester <ada@example.test>\n");
    });

    test("[F41] leaves room for a socket 43 bytes below the agent's folder", async () => {
      const path = `~/.fake/${"s".repeat(42)}`;
      expect(await rig.kandev.act(["fake", ...(await rig.place()).flags], "listen", { path })).toMatchObject({
        bound: true,
      });
    });
  });
}
