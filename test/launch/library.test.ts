import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { AcpClient } from "../support/acp-client.js";
import { describe, expect, put, test } from "../support/fixture.js";
import { importLibrary } from "../support/machine.js";
import { isRunning, until } from "../support/observe.js";

describe("the library", () => {
  test("`launch` installs with progress, and disposal ends the agent", async ({ machine }) => {
    await machine.addAgent();
    const events: any[] = [];
    const agent = await (await machine.open()).launch("fake", {
      home: "task-42",
      onProgress: (one) => events.push(one),
    });
    const { pid, cwd, env } = await new AcpClient(agent).act("report");

    expect(events).toContainEqual(expect.objectContaining({ type: "download", label: "fake-acp@1.0.0", done: 1 }));
    expect(cwd).toBe(machine.workspace);
    expect(env).toMatchObject({ PATH: machine.env.PATH, HOME: expect.stringContaining("task-42") });
    await agent[Symbol.asyncDispose]();
    expect(isRunning(pid)).toBe(false);
    expect(await agent.exited).toEqual({ code: 0 });
  });

  test("a descriptor can be passed as an object, and is checked like any other", async ({ machine }) => {
    await machine.addNativeAgent();
    const [library, { AgentError }] = [await machine.open(), await importLibrary()];
    const descriptor = { id: "inline", name: "Inline", native: { command: "fake-cli", acp: [] } };

    expect(await library.probe(descriptor)).toMatchObject({ status: "ok" });
    const failure = await library.probe({ ...descriptor, id: "../escape" }).catch((error) => error);
    expect(failure).toBeInstanceOf(AgentError);
    expect(failure).toMatchObject({ code: "INVALID_CONFIG", hint: expect.any(String) });
  });

  test("a signal aborts a download, and one that has already fired starts nothing", async ({ machine, registry }) => {
    await machine.addAgent();
    registry.fault(/\.tgz$/, { stall: true, times: 1 });
    const [library, controller] = [await machine.open(), new AbortController()];
    const { signal } = controller;
    registry.requested(/\.tgz$/).then(() => controller.abort());

    await expect(library.launch("fake", { signal })).rejects.toMatchObject({ name: "AbortError" });
    await library.install("fake");
    await expect(library.probe("fake", { signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(machine.journal()).toEqual([]);
  });

  test("a signal aborts a turn, a launch and a listing that waits for a program", async ({ machine }) => {
    await machine.addNativeAgent();
    const check = { args: ["--version"], timeoutSeconds: 60 };
    await machine.addNativeAgent({ id: "slow", descriptor: { native: { check } }, settings: { hang: "version" } });
    const [library, controller] = [await machine.open(), new AbortController()];
    const { signal } = controller;
    const agent = await library.launch("fake", { signal });
    const calls = Promise.allSettled([library.prompt("fake", "wait", { signal }), library.list({ signal })]);
    await until(() =>
      ["version", "session/prompt"].every((name) => machine.journal().some(({ event }) => event === name)),
    );

    controller.abort();
    expect(await calls).toMatchObject(Array(2).fill({ reason: { name: "AbortError" } }));
    await agent.exited;
    await until(() => !machine.journal().some(({ pid }) => isRunning(pid)));
  });

  test("it never prints, exits, keeps its host alive or changes its environment", async ({ machine }) => {
    await machine.addAgent({ settings: { noise: true } });
    put(join(machine.dir, "config/agents/broken.json"), "{");
    // npm's own reader of this file sets NODE_ENV.
    put(join(machine.home, ".npmrc"), "omit=dev\n");
    const host = `
      import { openRegistry } from ${JSON.stringify(new URL("../../dist/lib/index.js", import.meta.url))};
      const state = () => JSON.stringify([process.env, process.cwd(), process.exitCode, process.listenerCount("SIGINT")]);
      const before = state();
      const registry = await openRegistry();
      await registry.list();
      const texts = ["ask", 'update {"sessionUpdate":"agent_message_chunk"}', 'client {"method":"vendor/x"}', "exit"];
      const turns = await Promise.allSettled(texts.map((text) => registry.prompt("fake", text)));
      console.log(JSON.stringify({ same: state() === before, turns: turns.map(({ status }) => status) }));
    `;

    const options = { env: machine.env, cwd: machine.workspace };
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      [put(`${machine.root}/host.mjs`, host)],
      options,
    );
    expect({ stdout: JSON.parse(stdout), stderr }).toEqual({
      stdout: { same: true, turns: ["fulfilled", "fulfilled", "fulfilled", "rejected"] },
      stderr: "",
    });
  });
});
