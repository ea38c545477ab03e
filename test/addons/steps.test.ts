import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, put, test } from "../support/fixture.js";
import { snapshot } from "../support/observe.js";
import { contents, publishLibrary, readJson, setUp, shell } from "./support.js";

const steps = [
  { write: ".fake/plugins/extra.js", text: "plugin" },
  { merge: ".fake/settings.json", json: { theme: "ours", packages: ["extra"], servers: { extra: { port: 1 } } } },
];

test("adding keeps the user's settings, comments and mode, and removal restores the home exactly", async ({
  machine,
}) => {
  const { add, remove, home, inHome } = await setUp(machine, { steps });
  const settings = inHome(
    ".fake/settings.json",
    '\uFEFF{\r\n\t// Mine\r\n\t"theme": "dark",\r\n\t"packages": ["mine"],\r\n}\r\n',
  );
  chmodSync(settings, 0o640);
  const before = contents(home);

  expect(await add()).toMatchObject({ id: "extra", agent: "fake", home: "default", operation: "added" });
  const text = readFileSync(settings, "utf8");
  expect(text).toContain('\t// Mine\r\n\t"theme": "dark"');
  expect(text.replace(/\s/g, "")).toContain('"packages":["mine","extra"],"servers":{"extra":{"port":1}}');
  expect(statSync(settings).mode & 0o777).toBe(0o640);
  expect(readFileSync(join(home, ".fake/plugins/extra.js"), "utf8")).toBe("plugin");

  expect(await remove()).toMatchObject({ operation: "removed", kept: [] });
  expect(contents(home)).toEqual(before);
  expect(await remove()).toMatchObject({ operation: "absent" });
});

test("adding twice changes nothing, and adding again restores what has gone", async ({ machine }) => {
  const { add, home } = await setUp(machine, { steps: [...steps, shell("echo $$ > pid", "pid")] });
  await add();
  const once = snapshot(home);
  expect(await add()).toMatchObject({ operation: "unchanged" });
  expect(snapshot(home)).toEqual(once);

  rmSync(join(home, ".fake/plugins/extra.js"));
  expect(await add()).toMatchObject({ operation: "replaced" });
  expect(existsSync(join(home, ".fake/plugins/extra.js"))).toBe(true);
});

test("removal leaves whatever was changed or added since", async ({ machine }) => {
  const more = [{ write: ".fake/plugins/other.js", text: "other" }];
  const { add, remove, home, inHome } = await setUp(machine, { steps: [...steps, ...more] });
  await add();
  inHome(".fake/plugins/extra.js", "edited");
  inHome(".fake/plugins/mine.js", "mine");
  const servers = { extra: { port: 1 }, mine: {} };
  const settings = inHome(".fake/settings.json", { theme: "light", packages: ["mine", "extra"], servers });

  expect(await remove()).toMatchObject({ kept: [".fake/plugins/extra.js"] });
  expect(readdirSync(join(home, ".fake/plugins")).sort()).toEqual(["extra.js", "mine.js"]);
  expect(readJson(settings)).toEqual({ theme: "light", packages: ["mine"], servers: { mine: {} } });
});

test("what the user had already is not the add-on's to remove", async ({ machine }) => {
  const { add, remove, home, inHome } = await setUp(machine, { steps });
  inHome(".fake/plugins/extra.js", "plugin");
  const settings = inHome(".fake/settings.json", { theme: "ours", packages: ["extra"] });
  await add();
  inHome(".fake/settings.json", { ...readJson(settings), later: 1 });
  await remove();
  expect(readJson(settings)).toEqual({ theme: "ours", packages: ["extra"], later: 1 });
  expect(existsSync(join(home, ".fake/plugins/extra.js"))).toBe(true);
});

test("a key in `keep` stays for as long as the file holds anything else", async ({ machine }) => {
  const addon = { steps: [{ merge: "s.json", json: { schema: 1, ours: true } }], keep: { "s.json": ["schema"] } };
  const { add, remove, inHome } = await setUp(machine, addon);
  await add();
  const path = inHome("s.json", { schema: 1, ours: true });
  await remove();
  expect(existsSync(path)).toBe(false);
  await add();
  inHome("s.json", { schema: 1, ours: true, mine: 1 });
  await remove();
  expect(readJson(path)).toEqual({ schema: 1, mine: 1 });
});

test("two add-ons that need the same thing both have it until the last is removed", async ({ machine }) => {
  const common = [
    { write: "lib/common.js", text: "x" },
    { merge: "s.json", json: { enabled: true, list: ["common"] } },
  ];
  const { add, remove, describe, library, home } = await setUp(machine, {
    steps: [...common, { merge: "s.json", json: { list: ["first"] } }],
  });
  describe({ steps: common }, "second");
  await add();
  await library.addAddon("fake", "second");
  await remove();
  expect(readJson(join(home, "s.json"))).toEqual({ enabled: true, list: ["common"] });
  expect(existsSync(join(home, "lib/common.js"))).toBe(true);
  await library.removeAddon("fake", "second");
  expect(contents(home)).toEqual({});
});

test("[G9] a command gets a cleared environment and no credential, and the home gets only what it declares", async ({
  machine,
}) => {
  Object.assign(machine.env, { FAKE_API_KEY: "made-up", DECOY: "1", XDG_CONFIG_HOME: join(machine.home, ".config") });
  const script = 'mkdir -p out/deep junk; env > out/deep/env; ls -A > out/seen; echo x > junk/x; echo "$1" > out/word';
  const run = { run: ["sh", "-c", script, "sh", "$(not a command) 'x'"], writes: ["out"] };
  const { add, home, inHome } = await setUp(machine, { env: { EXTRA: "on" }, steps: [run] });
  await machine.addNativeAgent({ descriptor: { credentials: { keys: [{ env: "FAKE_API_KEY" }] } } });
  inHome("sessions/large", "not for the command");
  await add();

  const read = (name: string) => readFileSync(join(home, "out", name), "utf8");
  expect(read("deep/env").split("\n")).toEqual(expect.arrayContaining([`HOME=${home}`, "EXTRA=on", "LANG=C.UTF-8"]));
  expect(read("deep/env")).not.toMatch(/FAKE_API_KEY|DECOY|XDG_CONFIG_HOME|KANDEV_AGENT_DIR|npm_config/i);
  expect(read("seen")).toBe("junk\nout\n");
  expect(read("word")).toBe("$(not a command) 'x'\n");
  expect(readdirSync(home).sort()).toEqual(["out", "sessions"]);
});

test("a command may edit the files that it names, but deletes nothing of the user's", async ({ machine }) => {
  const script = `echo ours >> conf/list; echo '{"a":2,"new":1}' > conf/s.json; rm conf/other; echo [1] > conf/list.json`;
  const { add, remove, home, inHome } = await setUp(machine, { steps: [shell(script, "conf")] });
  const [list, settings] = [inHome("conf/list", "mine\n"), inHome("conf/s.json", { a: 1, mine: 1 })];
  inHome("conf/other", "mine");
  const before = contents(home);
  await add();
  expect(readJson(join(home, "conf/list.json"))).toEqual([1]);
  expect(readFileSync(list, "utf8")).toBe("mine\nours\n");
  expect(readJson(settings)).toEqual({ a: 2, mine: 1, new: 1 });
  await remove();
  expect(contents(home)).toEqual(before);
});

test("a new version takes the place of the old, and one that fails leaves the old", async ({ machine }) => {
  const steps = [
    { link: "lib", package: "extra-lib" },
    { merge: "s.json", json: { list: ["x@{{version:extra-lib}}"] } },
  ];
  const { add, describe, home, homes } = await setUp(machine, { packages: publishLibrary(machine), steps });
  const state = () => [readFileSync(join(home, "lib/index.js"), "utf8"), readJson(join(home, "s.json"))];
  await add();
  const packages = publishLibrary(machine, "2.0.0");
  describe({ packages, steps: [...steps, shell("exit 3", "x")] });
  const before = contents(homes);
  await expect(add()).rejects.toMatchObject({ code: "ADDON_FAILED" });
  expect(contents(homes)).toEqual(before);

  describe({ packages, steps });
  expect(await add()).toMatchObject({ operation: "replaced", packages: { "extra-lib": "2.0.0" } });
  expect(state()).toEqual(['module.exports = "2.0.0";', { list: ["x@2.0.0"] }]);
});

test("the user's own file takes the place of a named one, as it is", async ({ machine, kandev }) => {
  const { home } = await setUp(machine, { steps: [{ write: "w.ts", text: "default", name: "workspace" }] });
  put(join(machine.workspace, "a=b.ts"), "mine {{home}}");
  await kandev.json("addon", "add", "fake", "extra", "--file", "Workspace=a=b.ts");
  expect(readFileSync(join(home, "w.ts"), "utf8")).toBe("mine {{home}}");
  const refusal = await kandev.error("addon", "add", "fake", "extra", "--file", "other=a=b.ts");
  expect(refusal).toMatchObject({ code: "USAGE", hint: "Use one of: workspace" });
});
