import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, put, test } from "../support/fixture.js";
import { snapshot } from "../support/observe.js";

const modeOf = (path: string) => statSync(path).mode & 0o777;

describe("[G8] homes", () => {
  test("a named home is private, persistent and apart from other names and agents", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    await machine.addNativeAgent({ id: "other" });
    const { path } = await kandev.act("fake", "write", { path: "~/note", text: "kept" });

    const home = (await kandev("home", "path", "fake")).stdout.trim();
    expect(path).toBe(join(home, "note"));
    expect(home.startsWith(join(machine.dir, "homes"))).toBe(true);
    expect(modeOf(home)).toBe(0o700);
    expect(await kandev.act(["fake", "--home", "default"], "files")).toHaveProperty("note.text", "kept");
    expect(await kandev.act(["fake", "--home", "second"], "files")).not.toHaveProperty("note");
    expect(await kandev.act("other", "files")).not.toHaveProperty("note");
  });

  test("launches share a home, and each has a temp folder that goes with it", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const [first, second] = [kandev.run("fake"), kandev.run("fake")];
    const [one, two] = await Promise.all([first.act("report"), second.act("report")]);

    expect(one.home).toBe(two.home);
    expect(modeOf(one.temp)).toBe(0o700);
    await first.act("write", { path: join(one.temp, "scratch"), text: "x" });
    await first.close();
    expect([existsSync(one.temp), existsSync(two.temp)]).toEqual([false, true]);
  });

  test("a temporary home is removed, with the read-only folders that tools leave", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const command = 'mkdir -p ~/go/mod && touch ~/go/mod/a && chmod -R a-w ~/go && printf %s "$HOME"';
    const { stdout: home } = await kandev.act(["fake", "--home", "temporary"], "run", { command });

    expect(home.startsWith(machine.root)).toBe(true);
    expect(existsSync(home)).toBe(false);
    expect(await kandev.json("home", "list")).toEqual([]);
  });

  test("`--home host` is the real home, and on the local executor only", async ({ machine, kandev }) => {
    await machine.addNativeAgent();

    expect((await kandev.act(["fake", "--home", "host"], "report")).home).toBe(machine.home);
    expect(await kandev.error("probe", "fake", "--home", "host", "--executor", "sandbox")).toMatchObject({
      message: expect.stringContaining("host"),
    });
    expect((await kandev("home", "remove", "fake", "--home", "host", "--yes")).exitCode).not.toBe(0);
    expect(existsSync(machine.home)).toBe(true);
  });

  test("by default, state goes to the XDG folders and ~/.kandev-agent, and nowhere else", async ({ machine }) => {
    machine.env.KANDEV_AGENT_DIR = undefined;
    const { name, version } = await machine.addAgent();
    const descriptor = { id: "fake", name: "Fake", adapter: { package: name, version } };
    put(join(machine.home, ".config/kandev-agent/agents/fake.json"), descriptor);

    await machine.kandev.json("prompt", "fake", "hello");
    const ours = /^(\.kandev-agent|\.(config|cache|local\/share)\/kandev-agent)(\/|$)/;
    const others = snapshot(machine.home).filter((entry) => !ours.test(entry.name));
    expect(others.map((entry) => entry.name)).toEqual([".", ".cache", ".config", ".local", ".local/share"]);
    expect([readdirSync(machine.workspace), readdirSync(machine.temp)]).toEqual([[], []]);
  });

  test("a name that is not one plain folder name is refused", async ({ machine }) => {
    await machine.addNativeAgent();
    const library = await machine.open();

    for (const home of ["../escape", "a/b", "a\\b", "..", ".", "", machine.home, "a\nb", "x".repeat(300)]) {
      await expect(library.probe("fake", { home }), home).rejects.toMatchObject({ code: "USAGE" });
    }
    expect(machine.journal()).toEqual([]);
  });
});

test("[F26] a session resumes in its own home, and not in another", async ({ machine, kandev }) => {
  await machine.addNativeAgent();
  const { sessionId } = await kandev.json("prompt", "fake", "first", "--home", "task");

  const { text } = await kandev.json("prompt", "fake", "session", "--home", "task", "--resume", sessionId);
  expect(JSON.parse(text).prompts).toEqual(["first", "session"]);
  expect(await kandev.error("prompt", "fake", "again", "--resume", sessionId)).toMatchObject({
    code: "PROMPT_FAILED",
    message: expect.stringContaining(sessionId),
  });
});

describe("[F41] room for sockets", () => {
  const socket = ".fake/app-server-control/app-server-control.sock";

  test("an agent can bind its socket in a home with a long name", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { socket } });

    const launch = ["fake", "--home", "task-1234"];
    expect(await kandev.act(launch, "listen", { path: `~/${socket}` })).toMatchObject({ bound: true });
  });

  test("a state folder that is too deep is refused before the agent starts", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { socket } });
    const deep = join(machine.root, "é".repeat(20));
    put(join(deep, "config/agents/fake.json"), readFileSync(join(machine.dir, "config/agents/fake.json")));

    expect(await kandev.with({ env: { KANDEV_AGENT_DIR: deep } }).error("probe", "fake")).toMatchObject({
      code: "HOME_PATH_TOO_LONG",
      hint: expect.stringContaining("KANDEV_AGENT_DIR"),
    });
    expect(machine.journal()).toEqual([]);
  });
});

describe("the `home` command", () => {
  test("it lists homes, and removes just the one named", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const { home } = await kandev.act(["fake", "--home", "old"], "report");
    await kandev.act("fake", "report");

    expect(await kandev.json("home", "list")).toContainEqual(
      expect.objectContaining({ agent: "fake", name: "old", path: home }),
    );
    expect((await kandev("home", "remove", "fake", "--home", "old", "--yes")).exitCode).toBe(0);
    expect(existsSync(home)).toBe(false);
    expect(await kandev.json("home", "list")).toMatchObject([{ name: "default" }]);
    expect((await kandev.error("home", "remove", "fake", "--home", "old", "--yes")).code).toBe("HOME_NOT_FOUND");
  });

  test("it removes neither a home in use nor one that nobody confirmed", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const agent = kandev.run("fake");
    const { home } = await agent.act("report");

    expect((await kandev.error("home", "remove", "fake", "--yes")).code).toBe("HOME_IN_USE");
    await agent.close();
    expect(await kandev.with({ input: "y\n" })("home", "remove", "fake")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("--yes"),
    });
    expect(existsSync(home)).toBe(true);
  });
});
