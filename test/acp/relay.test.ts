import { execFileSync } from "node:child_process";
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NOISE } from "../support/fake-agent.js";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { until } from "../support/observe.js";

/** An agent that sends back exactly what it gets. */
function addMirror(machine: Machine) {
  put(join(machine.bin, "mirror"), "#!/bin/sh\nexec cat\n");
  machine.addDescriptor({ id: "mirror", name: "Mirror", native: { command: "mirror", acp: [] } });
}

describe("[G15] the relay", () => {
  test("messages pass byte for byte, whatever their version, spacing or numbers", async ({ machine, kandev }) => {
    addMirror(machine);
    const input = [
      '{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":2,"info":{"n":1.0}}}',
      '{ "id" : 0, "result" : {"protocolVersion": 2, "big": 12345678901234567890, "e": "\\u00e9"}, "jsonrpc" : "2.0" }',
      '{"jsonrpc":"2.0","id":"a","method":"vendor/x","params":{"text":"é \u2028 😀 terminal-auth fs/read_text_file"}}',
      '{"jsonrpc":"2.0","method":"session/update","params":{}}\r',
      '[{"jsonrpc":"2.0","method":"batched"},{"jsonrpc":"2.0","id":7,"result":null}]',
      '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}',
      "",
    ].join("\n");

    expect(await kandev.with({ input })("run", "mirror")).toMatchObject({ exitCode: 0, stdout: input, stderr: "" });
  });

  test("a message of 40 MB passes both ways, and a last line needs no line feed", async ({ machine, kandev }) => {
    addMirror(machine);
    const large = JSON.stringify({ jsonrpc: "2.0", method: "x", params: { text: "abcdefgé".repeat(4.5e6) } });
    const input = `${large}\n{"jsonrpc":"2.0","method":"last"}`;

    const mirror = kandev.run("mirror");
    mirror.pipes.stdin.write(input);
    await until(() => mirror.lines.length > 0);
    const { exitCode, stdout } = await mirror.close();
    expect({ exitCode, same: stdout.trimEnd() === input }).toEqual({ exitCode: 0, same: true });
  });

  test("[F22] lines that are not JSON-RPC go to stderr", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ settings: { noise: [...NOISE, "{not json", "[1, 2]", "null"] } });
    const agent = kandev.run("fake");
    expect((await agent.prompt(await agent.open(machine.workspace), "hi")).text).toBe("You said: hi");

    const { stderr } = await agent.close();
    expect(agent.lines.map((line) => JSON.parse(line).jsonrpc)).toEqual(Array(5).fill("2.0"));
    for (const line of [NOISE[0]!, "migrating", "{not json"]) expect(stderr).toContain(line);
  });

  test("[F22] a reply survives a terminal escape that was printed just before it", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const agent = kandev.run("fake");

    agent.pipes.stdin.write(
      '{"jsonrpc":"2.0","id":1,"method":"_fake/print","params":{"stdout":"\\u001b]0;title\\u0007"}}\n',
    );
    await agent.close();
    expect(agent.lines).toEqual(['{"jsonrpc":"2.0","id":1,"result":{}}']);
  });

  test("on `local` the client's file and terminal methods work", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const agent = kandev.run("fake");
    const clientCapabilities = { fs: { readTextFile: true, writeTextFile: true }, terminal: true };
    agent.handlers["fs/read_text_file"] = ({ path }) => ({ content: `unsaved ${path}` });
    await agent.initialize(clientCapabilities);

    expect((await agent.act("session")).handshakes).toEqual([{ protocolVersion: 1, clientCapabilities }]);
    expect(await agent.act("client", { method: "fs/read_text_file", params: { path: "/a" } })).toEqual({
      result: { content: "unsaved /a" },
    });
  });

  test("a `terminal-auth` command comes back through us, to the same home", async ({ machine, kandev }) => {
    const settings = { terminalAuth: true, loginWrites: { ".fake/auth.json": "{}" } };
    await machine.addAgent({ settings });
    const agent = kandev.run("fake", "--home", "editor");
    const { command, args, env } = (await agent.initialize()).authMethods[0]._meta["terminal-auth"];

    // An editor runs it in a terminal of its own, without the variables that it gave us.
    const editorsEnv = { HOME: machine.home, PATH: machine.env.PATH, ...env };
    execFileSync(command, args, { env: editorsEnv, cwd: machine.workspace, stdio: "ignore" });
    expect(await agent.act("files")).toHaveProperty([".fake/auth.json"]);
    expect(existsSync(join(machine.home, ".fake"))).toBe(false);
  });

  test("`initialize` is replayed after a repair, and the client sees one reply", async ({ machine, kandev }) => {
    await machine.addAgent({ settings: { requires: ["lazy.cjs"] } });
    const { path } = await kandev.json("install", "fake");
    await machine.registry.stop();
    const file = join(path, "node_modules/fake-acp/lazy.cjs");
    const { size } = statSync(file);
    rmSync(file);
    writeFileSync(file, "(".repeat(size));

    const agent = kandev.run("fake");
    const replies = [agent.initialize({ terminal: true }), agent.request("session/new", { cwd: machine.workspace })];
    expect(await Promise.all(replies)).toMatchObject([{ protocolVersion: 1 }, { sessionId: expect.any(String) }]);
    expect(agent.lines).toHaveLength(2);
    expect((await agent.act("session")).handshakes).toMatchObject([{ clientCapabilities: { terminal: true } }]);
    expect(machine.journal().filter(({ event }) => event === "start")).toHaveLength(2);
    expect((await agent.close()).exitCode).toBe(0);
  });
});
