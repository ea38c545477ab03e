import { join } from "node:path";
import { describe, expect, put, test } from "../support/fixture.js";
import type { Kandev } from "../support/kandev.js";
import { isRunning, until } from "../support/observe.js";

const ask = async (kandev: Kandev, text: string, ...flags: string[]) =>
  JSON.parse((await kandev.json("prompt", "fake", text, ...flags)).text);

describe("probe", () => {
  test.for([false, true])(
    "it reports models, modes and auth methods (legacy: %s)",
    async (legacyModels, { machine }) => {
      const authMethods = [{ id: "api-key", name: "API key" }];
      await machine.addNativeAgent({ settings: { legacyModels, authMethods } });

      expect(await machine.kandev.json("probe", "fake")).toMatchObject({
        status: "ok",
        agentInfo: { name: "fake-cli", version: "1.0.0" },
        models: [{ id: "small" }, { id: "large" }],
        modes: [{ id: "auto" }, { id: "ask" }],
        authMethods,
      });
      expect(machine.journal().map(({ event }) => event)).toEqual(["start", "initialize", "session/new", "eof"]);
    },
  );
});

describe("prompt", () => {
  test("the answer alone goes to stdout, and the prompt's text stays as it is", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const text = '"é" $(id) \\n\n😀';

    expect(await kandev("prompt", "fake", text)).toMatchObject({ exitCode: 0, stdout: `You said: ${text}\n` });
    expect(await kandev.json("prompt", "fake", text)).toMatchObject({
      sessionId: expect.stringMatching(/^session-/),
      stopReason: "end_turn",
      text: `You said: ${text}`,
    });
  });

  test("it streams, and an interrupt ends the turn with exit code 130", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const turn = kandev.start("prompt", "fake", "wait");
    await until(() => turn.stdout.includes("Waiting"));

    turn.child.kill("SIGINT");
    expect((await turn.exited).exitCode).toBe(130);
    expect(isRunning(machine.journal()[0]!.pid)).toBe(false);
  });

  test("without `--approve` it selects the asking mode and denies requests", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { protocol: { askingMode: "ask" } } });

    expect((await ask(kandev, "session")).mode).toBe("ask");
    expect((await ask(kandev.with({ input: "y\n" }), "ask")).outcome).toMatchObject({ optionId: "reject_once" });
    expect((await ask(kandev, "session", "--approve")).mode).toBe("auto");
    expect((await ask(kandev, "ask", "--approve")).outcome).toMatchObject({ optionId: "allow_once" });
  });

  test("a session begun with `--approve` is resumed in the asking mode, without its history", async ({ machine }) => {
    await machine.addNativeAgent({ descriptor: { protocol: { askingMode: "ask" } } });
    const { sessionId } = await machine.kandev.json("prompt", "fake", "hello", "--approve");

    expect(await ask(machine.kandev, "session", "--resume", sessionId)).toMatchObject({ sessionId, mode: "ask" });
  });

  test("an empty prompt or `--resume`, as an unset shell variable gives, is refused", async ({ machine, kandev }) => {
    await machine.addNativeAgent();

    expect((await kandev.error("prompt", "fake", " ")).code).toBe("USAGE");
    expect((await kandev.error("prompt", "fake", "hello", "--resume", "")).code).toBe("USAGE");
  });

  test("no prompt is sent when the asking mode cannot be selected", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { protocol: { askingMode: "renamed" } } });

    expect((await kandev.error("prompt", "fake", "hello")).hint).toContain("--approve");
    expect(machine.journal().map(({ event }) => event)).not.toContain("session/prompt");
  });

  test.for([false, true])("`--model` selects one, or names them (legacy: %s)", async (legacyModels, { machine }) => {
    await machine.addNativeAgent({ settings: { legacyModels } });

    expect((await ask(machine.kandev, "session", "--model", "large")).model).toBe("large");
    const { message, hint } = await machine.kandev.error("prompt", "fake", "hello", "--model", "lrage");
    expect(message + hint).toContain("large");
  });
});

describe("--mcp-config", () => {
  test("a file as Windows editors save it gives ACP's form of each server", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const mcpServers = {
      données: { command: "/bin/cat ", args: [" é "], env: { A: "1" } },
      web: { type: "http", url: " http://127.0.0.1:9/mcp", headers: { "X-Key": "k" } },
    };
    const text = `\ufeff${JSON.stringify({ mcpServers }, null, 2)}  \n`.replaceAll("\n", "\r\n");
    put(join(machine.workspace, "mcp.json"), text);

    expect((await ask(kandev, "session", "--mcp-config", "mcp.json")).mcpServers).toEqual([
      { name: "données", command: "/bin/cat", args: [" é "], env: [{ name: "A", value: "1" }] },
      { type: "http", name: "web", url: "http://127.0.0.1:9/mcp", headers: [{ name: "X-Key", value: "k" }] },
    ]);
  });

  test("[G12] a server's headers and variables are masked in what the agent prints", async ({ machine, kandev }) => {
    await machine.addNativeAgent();
    const secrets = ["first-made-up-value", "second-made-up-value", "third-made-up-value"];
    const mcpServers = {
      files: { command: "cat", env: { SERVICE_PASSWORD: secrets[0] } },
      web: { url: `http://127.0.0.1:9/mcp?key=${secrets[1]}`, headers: { Authorization: `Token ${secrets[2]}` } },
    };
    const path = put(join(machine.root, "mcp.json"), { mcpServers });
    const print = `print ${JSON.stringify({ stderr: `Cannot connect with ${secrets.join(" ")}\n` })}`;

    const { stderr } = await kandev("prompt", "fake", print, "--mcp-config", path, "--verbose");
    expect(stderr).toContain("Cannot connect with *** *** ***");
  });

  test.for([
    ["a server without a command", { mcpServers: { files: { args: [] } } }, "files"],
    ["a misspelt top-level key", { mcpServer: { files: { command: "cat" } } }, "mcpServers"],
    ["broken JSON", '{\n"mcpServers": {', "line 2"],
  ] as const)("%s is refused before the agent starts", async ([, content, named], { machine, kandev }) => {
    await machine.addNativeAgent();
    const path = put(join(machine.root, "mcp.json"), content);

    expect(await kandev.error("prompt", "fake", "hello", "--mcp-config", path)).toMatchObject({
      code: "INVALID_CONFIG",
      message: expect.stringContaining(named),
    });
    expect(machine.journal()).toEqual([]);
  });
});
