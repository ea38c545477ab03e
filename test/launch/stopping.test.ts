import { existsSync } from "node:fs";
import type { ChildKind } from "../support/fake-agent.js";
import { describe, expect, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { isRunning, until } from "../support/observe.js";

const children: ChildKind[] = ["plain", "stubborn", "detached", "orphan"];
const survivors = (machine: Machine) => [...new Set(machine.journal().map(({ pid }) => pid))].filter(isRunning);
const events = (machine: Machine) => machine.journal().map(({ event }) => event);

// These mostly wait for grace periods to pass.
describe.concurrent("[G14] [F4] stopping", () => {
  test("the end of stdin ends an agent that ignores it, and every descendant", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ settings: { stubborn: true, children } });
    const agent = kandev.run("fake");
    await agent.initialize();
    expect(survivors(machine)).toHaveLength(5);

    await agent.close();
    expect(survivors(machine)).toEqual([]);
    expect(events(machine).slice(-2)).toEqual(["eof", "SIGTERM"]);
  });

  test("an agent that exits by itself gives its code, and leaves no descendant", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ settings: { children } });
    const agent = kandev.run("fake");
    await agent.initialize();

    agent.notify("_fake/exit", { code: 7 });
    expect((await agent.exited).exitCode).toBe(7);
    expect(survivors(machine)).toEqual([]);
  });

  test.for(["SIGTERM", "SIGINT", "SIGHUP"] as const)("%s closes stdin first", async (signal, { machine, kandev }) => {
    await machine.addNativeAgent({ settings: { children: ["detached"] } });
    const agent = kandev.run("fake", "--home", "temporary");
    const { home, temp } = await agent.act("report");

    agent.child.kill(signal);
    await agent.exited;
    expect(events(machine)).toContain("eof");
    expect([survivors(machine), existsSync(home), existsSync(temp)]).toEqual([[], false, false]);
  });

  test("a client that stops reading ends the agent, without a crash of ours", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const agent = kandev.run("fake");
    await agent.initialize();

    agent.child.stdout.destroy();
    agent.notify("_fake/update", { sessionUpdate: "plan", entries: [] });
    expect((await agent.exited).stderr).not.toMatch(/EPIPE|\n +at /);
    expect(survivors(machine)).toEqual([]);
  });

  test("what a killed launcher left is reaped by the next command, and no more", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ settings: { stubborn: true, children } });
    await machine.addNativeAgent({ id: "other", settings: { journal: undefined } });
    const [agent, other] = [kandev.run("fake", "--home", "temporary"), kandev.run("other")];
    const [{ home, temp }] = await Promise.all([agent.act("report"), other.initialize()]);

    agent.child.kill("SIGKILL");
    await until(() => agent.child.signalCode);
    await kandev("list");
    await until(() => survivors(machine).length === 0 && !existsSync(home) && !existsSync(temp));
    expect(await other.act("echo", { text: "alive" })).toEqual({ text: "alive" });
    expect(await kandev.json("ps")).toMatchObject([{ agent: "other" }]);
  });

  test("so is a child with a cleared environment, as MCP servers have", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const agent = kandev.run("fake");
    const { stdout } = await agent.act("run", { command: "env -i sleep 60 >/dev/null 2>&1 & echo $!" });

    agent.child.kill("SIGKILL");
    await until(() => agent.child.signalCode && survivors(machine).length === 0);
    await kandev("ps");
    expect(isRunning(Number(stdout))).toBe(false);
  });

  test("`ps` shows running agents, and `stop` ends the one named", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const [first, second] = [kandev.run("fake", "--home", "first"), kandev.run("fake", "--home", "second")];
    const [{ pid }] = await Promise.all([first.act("report"), second.initialize()]);

    const running = (await kandev.json("ps")).find(({ home }: any) => home === "first");
    expect(running).toMatchObject({ agent: "fake", executor: "local" });
    expect((await kandev("ps")).stdout).toContain(running.id);
    expect((await kandev("stop", running.id)).exitCode).toBe(0);
    expect(isRunning(pid)).toBe(false);
    await first.exited;
    expect(await kandev.json("ps")).toMatchObject([{ home: "second" }]);
    expect((await kandev.error("stop", running.id)).code).toBe("RUN_NOT_FOUND");
  });
});
