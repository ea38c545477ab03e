import { AcpClient } from "../support/acp-client.js";
import { describe, expect, test } from "../support/fixture.js";
import { importLibrary, type Machine } from "../support/machine.js";

const offered = { fs: { readTextFile: true, writeTextFile: true }, terminal: true, auth: { terminal: true } };

/** A host's own executor that says it confines, so that the relay is tested without an engine. */
async function launchConfined(machine: Machine, clientTools?: boolean) {
  await machine.addNativeAgent();
  const local = (await importLibrary()).local();
  const inspect: typeof local.inspect = async (...args) => ({ ...(await local.inspect(...args)), kind: "confined" });
  const agent = await (await machine.open()).launch("fake", { executor: { ...local, inspect }, clientTools });
  const client = new AcpClient(agent);
  client.handlers["fs/read_text_file"] = () => ({ content: "a file of the host" });
  await client.initialize(offered);
  return Object.assign(client, { [Symbol.asyncDispose]: agent[Symbol.asyncDispose] });
}

describe("[G15] the client's tools, off `local`", () => {
  test("they are withheld, and an agent that calls them anyway is refused", async ({ machine }) => {
    await using client = await launchConfined(machine);

    expect((await client.act("session")).handshakes[0].clientCapabilities).toEqual({ auth: { terminal: true } });
    for (const method of ["fs/read_text_file", "fs/write_text_file", "terminal/create"]) {
      expect((await client.act("client", { method })).error.message).toContain("--client-tools");
    }
    await client.act("print", { stdout: '[{"jsonrpc":"2.0","id":"a","method":"fs\\/read_text_file"}]\n' });
    expect(client.lines.filter((line) => line.includes('"method"'))).toEqual([]);
  });

  test("a second `method` in other letters, which Go's parser would take, does not get past", async ({ machine }) => {
    await using client = await launchConfined(machine);

    await client.act("print", { stdout: '{"jsonrpc":"2.0","id":"a","method":"x","Method":"fs/read_text_file"}\n' });
    expect(client.lines.filter((line) => line.includes("fs/read_text_file"))).toEqual([]);
  });

  test("`clientTools` lets them through", async ({ machine }) => {
    await using client = await launchConfined(machine, true);

    expect((await client.act("session")).handshakes[0].clientCapabilities).toEqual(offered);
    expect(await client.act("client", { method: "fs/read_text_file" })).toEqual({
      result: { content: "a file of the host" },
    });
  });
});
