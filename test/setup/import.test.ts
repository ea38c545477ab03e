import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { fakeAgentPackage, fakeAgentText, writeFakeAgent } from "../support/fake-agent.js";
import { expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { snapshot } from "../support/observe.js";
import { packTarball } from "../support/registry-tarball.js";

const entry = (id: string, distribution: unknown = { npx: { package: `${id}-acp@1.0.0` } }, more = {}) => ({
  id,
  name: `The ${id}`,
  version: "1.0.0",
  distribution,
  ...more,
});
const everywhere = (build: object) =>
  Object.fromEntries(["linux", "darwin"].flatMap((os) => ["x86_64", "aarch64"].map((cpu) => [`${os}-${cpu}`, build])));
const folderOf = (machine: Machine) => join(machine.dir, "config/agents");
const written = (machine: Machine, id: string) =>
  JSON.parse(readFileSync(join(folderOf(machine), `${id}.json`), "utf8"));

async function importing(machine: Machine, agents: unknown[], options = {}) {
  const file = put(join(machine.root, "registry.json"), { version: "1.0.0", agents });
  return (await (await machine.open()).importAgents(file, options)).agents;
}

test("npx, binary and uvx entries from a URL become agents that launch", async ({ machine, kandev, registry }) => {
  registry.publish(await fakeAgentPackage({ name: "@some/one", version: "1.0.0" }));
  const archive = registry.serve("/two.tar.gz", packTarball({ "bin/two": await fakeAgentText() }));
  await writeFakeAgent(join(machine.bin, "uvx"));
  const launch = { args: ["--acp", "a b"], env: { NO_UPDATES: "1" }, futureField: {} };
  const agents = [
    entry("one", { npx: { package: "@some/one@1.0.0", ...launch }, cargo: 1 }, { icon: "x.svg", website: null }),
    entry("two", { binary: { ...everywhere({ archive, cmd: ".\\bin\\two", ...launch }), "plan9-mips": 7 } }),
    entry("three", { uvx: { package: "three-acp==0.6.1", ...launch } }),
  ];
  const result = await kandev.json(
    "import",
    registry.serve("/registry.json", JSON.stringify({ agents, extensions: [] })),
  );
  expect(result.agents.map(({ distribution }: any) => distribution)).toEqual(["npx", "binary", "uvx"]);

  for (const [id, first] of [
    ["one", []],
    ["two", []],
    ["three", ["three-acp@0.6.1"]],
  ] as const) {
    expect(await kandev.act(id, "report")).toMatchObject({
      argv: [...first, "--acp", "a b"],
      env: { NO_UPDATES: "1" },
    });
  }
});

test("importing again updates what was imported, and nothing built in, hand-written or edited", async ({ machine }) => {
  const mine = { name: "Shared", aliases: ["nick"], adapter: { package: "mine", version: "3.0.0" } };
  machine.addDescriptor({ id: "mine", ...mine });
  put(join(folderOf(machine), "other-name.json"), { ...mine, name: "Elsewhere", aliases: [], id: "elsewhere" });
  put(join(folderOf(machine), "broken.json"), "{");
  await importing(machine, [entry("fresh"), entry("same"), entry("edited")]);
  appendFileSync(join(folderOf(machine), "edited.json"), "// my note\n");
  const untouched = () => snapshot(folderOf(machine)).filter(({ name }) => /^(mine|other|broken|edited)/.test(name));
  const before = untouched();

  const newer = (id: string) => entry(id, { npx: { package: "any@2.0.0" } }, { name: "Shared" });
  const theirs = ["claude-acp", "muse", "mine", "nick", "elsewhere", "broken", "edited"];
  const results = await importing(machine, [newer("fresh"), entry("same"), ...theirs.map(newer)]);

  expect(results.map(({ status }) => status)).toEqual(["updated", "unchanged", ...theirs.map(() => "skipped")]);
  expect(written(machine, "fresh").adapter.version).toBe("2.0.0");
  expect(untouched()).toEqual(before);
  expect((await (await machine.open()).show("shared")).id).toBe("mine");
});

test("bad entries are named, and the rest are imported", async ({ machine }) => {
  const binary = (build: object) => ({ binary: everywhere({ archive: "http://127.0.0.1/a.zip", cmd: "a", ...build }) });
  const bad = [
    null,
    entry("../out"),
    entry("tag", { npx: { package: "tag@latest" } }),
    entry("git", { npx: { package: "github:some/one" } }),
    entry("option", { uvx: { package: "--with=more" } }),
    entry("up", binary({ cmd: ".\\..\\sh" })),
    entry("absolute", binary({ cmd: "/bin/sh" })),
    entry("local", binary({ archive: "file:///etc/passwd" })),
    entry("unknown", { cargo: {} }),
  ];
  const results = await importing(machine, [...bad, entry("good"), entry("GOOD")]);
  expect(results.map(({ status }) => status)).toEqual([...bad.map(() => "invalid"), "added", "invalid"]);
  expect(results[5]?.reason).toContain("stays inside its folder");
  expect(readdirSync(folderOf(machine))).toEqual([".imported", "good.json"]);
  await expect(importing(machine, bad)).rejects.toMatchObject({ code: "INVALID_CONFIG" });
});

test("[G9] an entry cannot set variables that relocate state or load code", async ({ machine }) => {
  const names = ["HOME", "Path", "XDG_STATE_HOME", "TMPDIR", "CLAUDE_CODE_EXECUTABLE", "ITS_OWN_DIR", "NODE_OPTIONS"];
  const env = { ...Object.fromEntries(names.map((name) => [name, "x"])), STATE: "/srv/x", UP: "a/../../x" };
  const [result] = await importing(machine, [entry("one", { npx: { package: "one", env: { ...env, FINE: "1" } } })]);
  expect(result?.droppedVariables).toEqual(Object.keys(env));
  expect(written(machine, "one").adapter).toEqual({ package: "one", version: "1.0.0", env: { FINE: "1" } });
});

test("one entry, saved with a byte-order mark, CRLF and stray spaces, gives the clean result", async ({
  machine,
  kandev,
}) => {
  const text = JSON.stringify(entry(" Cafe ", { npx: { package: " cafe@1.0.0 " } }, { name: "Café \u001b" }), null, 2);
  put(join(machine.workspace, "my agent.json"), `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`);
  expect((await kandev("import", "my agent.json", "--dry-run")).stdout).toMatch(/cafe +1\.0\.0 +npx +added/);
  expect(existsSync(machine.dir)).toBe(false);
  await kandev.json("import", "my agent.json");
  expect(written(machine, "cafe")).toEqual({
    id: "cafe",
    name: "Café",
    adapter: { package: "cafe", version: "1.0.0" },
  });
});

test("input past the limits is refused", async ({ machine, registry }) => {
  await expect(importing(machine, Array(2001).fill(entry("one")))).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  const large = registry.serve("/large.json", Buffer.alloc(2 ** 24 + 1, " "));
  await expect((await machine.open()).importAgents(large)).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});

test("whatever an index holds, only loadable descriptors are written, and only in their folder", async ({
  machine,
}) => {
  const odd = fc.constantFrom(
    "..",
    "../x",
    "/x",
    "__proto__",
    "a\0b",
    "\u001b[2J",
    "\ud800",
    "",
    " ",
    "-x",
    "A",
    "a@",
    "1",
  );
  const or = (good: unknown) =>
    fc.oneof({ weight: 12, arbitrary: fc.constant(good) }, odd, fc.jsonValue({ maxDepth: 2 }));
  const launch = { args: or(["a"]), env: fc.dictionary(fc.oneof(odd, fc.constant("B")), or("1"), { maxKeys: 2 }) };
  const build = fc.record({ archive: or("http://127.0.0.1/a.zip"), cmd: or("./a"), sha256: or(null), ...launch });
  const kinds = [
    fc.record({ npx: fc.record({ package: or("a@1.0.0"), ...launch }) }),
    fc.record({ uvx: fc.record({ package: or("a"), ...launch }) }),
    fc.record({ binary: fc.record({ "linux-x86_64": build }) }),
  ];
  const fields = {
    id: or("same"),
    name: or("A"),
    version: or("1.0.0"),
    description: or("B"),
    website: or("http://127.0.0.1"),
  };
  const entries = fc
    .sample(fc.record({ ...fields, distribution: fc.oneof(...kinds, or({})) }), { seed: 5, numRuns: 800 })
    .map((sample, index) => (sample.id === "same" ? { ...sample, id: `a${index}` } : sample));

  const results = await importing(machine, entries);

  const added = results.filter(({ status }) => status === "added").map(({ id }) => id);
  expect(added.length).toBeGreaterThan(100);
  expect(added.length).toBeLessThan(700);
  expect(JSON.stringify(results)).not.toContain("\\u001b");
  expect((await (await machine.open()).descriptors()).map(({ id }) => id)).toEqual(expect.arrayContaining(added));
  const files = readdirSync(machine.dir, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".json"),
  );
  const expected = added.flatMap((id) => [`config/agents/${id}.json`, `config/agents/.imported/${id}.json`]);
  expect(files.sort()).toEqual(expected.sort());
  expect((await importing(machine, entries)).filter(({ status }) => status === "unchanged")).toHaveLength(added.length);
});
