import { statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { describe, expect, put, test } from "../support/fixture.js";

const SETTINGS = ".fake/settings.json";
const settings = [
  { path: SETTINGS, follow: ["auth.method", "baseUrl"], enforce: ["rules.deny"], defaults: { "update.auto": false } },
];

describe("[G11] settings that decide the provider and the rules", () => {
  test("[F20] they come along, and the user's other settings and files do not", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { settings, portable: [".fake/skills"] } });
    const theirs = '"auth": { "method": "oauth", "x": 1 }, "rules": { "deny": ["rm"], "allow": ["*"] }, "theme": "é",';
    put(join(machine.home, SETTINGS), `\ufeff{\r\n// Mine\r\n${theirs}\r\n}\r\n`);
    put(join(machine.home, ".fake/skills/review.md"), "A skill");

    const files = await kandev.act("fake", "files", { path: "~/.fake" });
    expect(Object.keys(files)).toEqual(["settings.json"]);
    expect(JSON.parse(files["settings.json"].text)).toEqual({
      auth: { method: "oauth" },
      rules: { deny: ["rm"] },
      update: { auto: false },
    });
  });

  test("a deny rule that the agent removed is restored, and its other changes stay", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { settings } });
    const file = put(join(machine.home, SETTINGS), { auth: { method: "a" }, baseUrl: "old", rules: { deny: ["rm"] } });
    const text = JSON.stringify({ auth: { method: "own" }, baseUrl: "old", rules: { deny: [] }, theme: "dark" });
    await kandev.act("fake", "write", { path: `~/${SETTINGS}`, text });
    put(file, { auth: { method: "b" }, baseUrl: "new", rules: { deny: ["rm"] } });

    expect(JSON.parse((await kandev.act("fake", "read", { path: `~/${SETTINGS}` })).text)).toMatchObject({
      auth: { method: "own" },
      baseUrl: "new",
      rules: { deny: ["rm"] },
      theme: "dark",
    });
  });

  test("an agent cannot shed a deny rule by breaking its file", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { settings } });
    put(join(machine.home, SETTINGS), { rules: { deny: ["rm"] } });

    await kandev.act("fake", "write", { path: `~/${SETTINGS}`, text: '{"rules":"none"}' });
    const agent = kandev.run("fake");
    expect(JSON.parse((await agent.act("read", { path: `~/${SETTINGS}` })).text).rules).toEqual({ deny: ["rm"] });
    const { path } = await agent.act("write", { path: `~/${SETTINGS}`, text: "{broken" });
    expect(await kandev.error("probe", "fake")).toMatchObject({ message: expect.stringContaining(path) });
  });

  test("a folder of rules is restored at every launch", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { rules: [".fake/rules"] } });
    put(join(machine.home, ".fake/rules/shell/deny.rules"), "forbid rm");

    await kandev.act("fake", "write", { path: "~/.fake/rules/shell/deny.rules", text: "" });
    expect(await kandev.act("fake", "read", { path: "~/.fake/rules/shell/deny.rules" })).toEqual({ text: "forbid rm" });
  });

  test("rules that cannot be read stop the launch, and are not dropped", async ({ machine, kandev }) => {
    await machine.addNativeAgent({ descriptor: { settings } });
    const file = put(join(machine.home, SETTINGS), '{ "rules": { "deny": ["rm" } }');

    expect(await kandev.error("probe", "fake")).toMatchObject({
      code: "INVALID_CONFIG",
      message: expect.stringContaining(file),
    });
  });

  test("a provider is read from TOML in the folder that the user moved, and goes when it goes", async ({ machine }) => {
    const descriptor = {
      settings: [{ path: ".fake/config.toml", follow: ["provider", "providers"] }],
      env: { relocating: { FAKE_HOME: ".fake" } },
    };
    await machine.addNativeAgent({ descriptor });
    const kandev = machine.kandev.with({ env: { FAKE_HOME: join(machine.root, "moved") } });
    const read = async () => parse((await kandev.act("fake", "files"))[".fake/config.toml"]?.text ?? "");
    const toml = '\ufeffprovider = "ours"\r\ntheme = "x"\r\n[providers.ours]\r\nurl = "http://127.0.0.1:9"\r\n';
    const file = put(join(machine.root, "moved/config.toml"), toml);

    expect(await read()).toEqual({ provider: "ours", providers: { ours: { url: "http://127.0.0.1:9" } } });
    put(file, 'theme = "x"\n');
    expect(await read()).toEqual({});
  });
});

test("a settings file that has grown too large to read is refused, not replaced", async ({ machine, kandev }) => {
  await machine.addNativeAgent({ descriptor: { settings } });
  const history = JSON.stringify({ history: "x".repeat(2 ** 24) });
  const path = put(join(machine.dir, "homes/fake/default", SETTINGS), history);

  expect(await kandev.error("probe", "fake")).toMatchObject({ code: "LIMIT_EXCEEDED" });
  expect(statSync(path).size).toBe(history.length);
});
