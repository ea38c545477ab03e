import { DEATH_MARKER, type FakeSettings, MADE_UP_TOKEN, NOISE } from "../support/fake-agent.js";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { isRunning } from "../support/observe.js";

const survivors = (machine: Machine) => machine.journal().filter(({ pid }) => isRunning(pid));
const behaving = (settings: FakeSettings) => ["--env", `FAKE_AGENT=${JSON.stringify(settings)}`];

describe("[F7] an agent that dies", () => {
  test.for(["initialize", "session/new", "session/prompt"])(
    "in %s is reported with the phase, its code and a redacted tail, and leaves nothing",
    async (phase, { machine, kandev }) => {
      await machine.addNativeAgent({ settings: { die: phase, exitCode: 3, children: ["detached"] } });

      // Waiting out this limit would fail the test.
      const error = await kandev.error("prompt", "fake", "hello", "--timeout", "600");
      expect(error).toMatchObject({ code: "AGENT_EXITED", exitCode: 1, details: { phase, exitCode: 3 } });
      for (const part of [phase, "code 3", DEATH_MARKER]) expect(error.message).toContain(part);
      expect(JSON.stringify(error)).not.toContain(MADE_UP_TOKEN);
      expect(survivors(machine)).toEqual([]);
    },
  );

  test("under `run` gives its code and our error, and an intact tree is started once", async ({ machine, kandev }) => {
    await machine.addAgent({ settings: { die: "start", exitCode: 3 } });
    const agent = kandev.run("fake");
    await expect(agent.initialize()).rejects.toThrow();

    const { exitCode, stderr } = await agent.exited;
    expect(exitCode).toBe(3);
    expect(stderr).toMatch(new RegExp(`error\\[AGENT_EXITED\\][^]*${DEATH_MARKER}`));
    expect(stderr).not.toContain(MADE_UP_TOKEN);
    expect(machine.journal()).toHaveLength(1);
  });

  test("after a flood of output is reported with the end of it", async ({ machine, kandev }) => {
    put(`${machine.bin}/flood`, "#!/bin/sh\nyes 'a line of log output' | head -c 2000000 >&2\nprintf the-cause >&2\n");
    machine.addDescriptor({ id: "flood", name: "Flood", native: { command: "flood", acp: [] } });

    const { code, message } = await kandev.error("probe", "flood");
    expect({ code, short: message.length < 5000 }).toEqual({ code: "AGENT_EXITED", short: true });
    expect(message).toMatch(/the-cause$/);
  });
});

describe.concurrent("[F33] an agent that waits", () => {
  test.for(["initialize", "session/new"])("in %s is ended at the deadline", async (phase, { machine, kandev }) => {
    await machine.addNativeAgent({ settings: { hang: phase, stubborn: true } });

    const error = await kandev.error("probe", "fake", "--timeout", "4");
    expect(error).toMatchObject({ code: "AGENT_TIMEOUT", details: { phase } });
    expect(error.message).toContain("fake agent: stuck");
    expect(JSON.stringify(error)).not.toContain(MADE_UP_TOKEN);
    expect(survivors(machine)).toEqual([]);
  });

  test("under `run` is ended too, while the client keeps stdin open", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ settings: { hang: "initialize" } });
    const agent = kandev.run("fake", "--timeout", "0.5");

    await expect(agent.initialize()).rejects.toThrow();
    expect(await agent.exited).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("error[AGENT_TIMEOUT]") });
  });

  test("[F12] a slow download does not count against the deadline", async ({ machine, kandev, registry }) => {
    await machine.addAgent();
    const download = registry.requested(/\.tgz$/).then(() => new Promise((done) => setTimeout(done, 5000)));
    registry.fault(/\.tgz$/, { stall: download });

    expect(await kandev.json("probe", "fake", "--timeout", "4")).toMatchObject({ status: "ok" });
    expect(registry.downloads).toHaveLength(1);
  });
});

test("a very long deadline is not taken for a very short one", async ({ machine, kandev }) => {
  await machine.addNativeAgent();

  expect(await (await machine.open()).probe("fake", { timeout: Infinity })).toMatchObject({ status: "ok" });
  expect((await kandev.error("probe", "fake", "--timeout", "soon")).code).toBe("USAGE");
});

test("[F33] needing a login is a state of its own, and neither it nor an error reinstalls", async ({ machine }) => {
  const { kandev, registry } = machine;
  await machine.addAgent();
  await kandev.json("install", "fake");
  registry.requests.length = 0;

  const needsLogin = behaving({ authRequired: "session/new" });
  expect(await kandev.json("probe", "fake", ...needsLogin)).toMatchObject({ status: "auth_required" });
  expect((await kandev.error("prompt", "fake", "hello", ...needsLogin)).code).toBe("AUTH_REQUIRED");
  expect(await kandev.error("probe", "fake", ...behaving({ fail: "session/new" }))).toMatchObject({
    code: "PROBE_FAILED",
    message: expect.stringMatching(new RegExp(`session/new.*${DEATH_MARKER}`)),
  });
  expect([registry.requests, survivors(machine)]).toEqual([[], []]);

  expect((await kandev("probe", "fake", ...behaving({ version: "1.0.9" }))).stderr).toContain("1.0.9");
});

test("[F22] noise stops no prompt, and is in the error of an agent that prints nothing else", async ({ machine }) => {
  await machine.addNativeAgent({ settings: { noise: true } });
  put(`${machine.bin}/chatty`, `#!/bin/sh\necho '${NOISE[0]} ${MADE_UP_TOKEN}'\nread request\n`);
  machine.addDescriptor({ id: "chatty", name: "Chatty", native: { command: "chatty", acp: [] } });

  expect((await machine.kandev.json("prompt", "fake", "hi")).text).toBe("You said: hi");
  const { code, message } = await machine.kandev.error("probe", "chatty");
  expect({ code, message }).toEqual({ code: "AGENT_EXITED", message: expect.stringContaining(NOISE[0]!) });
  expect(message).not.toContain(MADE_UP_TOKEN);
});
