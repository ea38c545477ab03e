import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { snapshot } from "../support/observe.js";

async function setUp(machine: Machine) {
  const descriptor = {
    portable: [".a/settings.json", ".a/NOTES.md", ".a/skills"],
    settings: [{ path: ".a/settings.json", follow: ["model"], enforce: ["rules.deny"], defaults: { update: false } }],
    credentials: { files: [{ path: ".a/auth.json", singleUse: true as const }] },
  };
  await machine.addNativeAgent({ descriptor });
  const library = await machine.open();
  const theirs = (path: string) => join(machine.home, ".a", path);
  const ours = (path: string) => join(machine.dir, "homes/fake/default/.a", path);
  const sync = async (options = {}) => {
    const { changes } = await library.syncHome("fake", options);
    return Object.fromEntries(changes.map(({ path, key, action }) => [key ?? path.slice(3), action]));
  };
  return { theirs, ours, sync, read: (path: string) => readFileSync(ours(path), "utf8") };
}

test("[F20] the portable files come on request, after a preview, and skills stay executable", async ({
  machine,
  kandev,
}) => {
  const { theirs, ours, read } = await setUp(machine);
  put(theirs("NOTES.md"), "Be brief");
  put(theirs("skills/été/run.sh"), "#!/bin/sh\n");
  put(theirs("skills/été/.git/HEAD"), "ref");
  put(theirs("history.txt"), "private");
  const before = snapshot(machine.home);

  expect((await kandev("home", "sync", "fake", "--dry-run")).stdout).toMatch(/^added +\.a\/NOTES\.md\n.*\n\n2 added/);
  expect(existsSync(join(machine.dir, "homes/fake"))).toBe(false);
  await kandev.json("home", "sync", "fake");

  expect(readdirSync(ours(""), { recursive: true }).sort()).toEqual([
    "NOTES.md",
    "skills",
    "skills/été",
    "skills/été/run.sh",
  ]);
  expect(["NOTES.md", "skills/été/run.sh"].map((path) => statSync(ours(path)).mode & 0o777)).toEqual([0o600, 0o700]);
  await kandev.act("fake", "report");
  expect(read("NOTES.md")).toBe("Be brief");
  expect((await kandev("home", "sync", "fake")).stdout).toContain("is up to date");
  expect(snapshot(machine.home)).toEqual(before);
});

test("a copy follows the user's file until it is changed in the home", async ({ machine }) => {
  const { theirs, ours, sync, read } = await setUp(machine);
  for (const name of ["follows", "edited", "gone", "gone-edited", "mode", "first"])
    put(theirs(`skills/${name}`), "one");
  put(ours("skills/first"), "the agent's");
  await sync();
  for (const name of ["follows", "edited"]) put(theirs(`skills/${name}`), "two");
  for (const name of ["gone", "gone-edited"]) rmSync(theirs(`skills/${name}`));
  for (const name of ["edited", "gone-edited"]) put(ours(`skills/${name}`), "the agent's");
  chmodSync(theirs("skills/mode"), 0o755);

  const before = snapshot(machine.dir);
  const preview = await sync({ dryRun: true });
  expect(snapshot(machine.dir)).toEqual(before);
  expect(await sync()).toEqual(preview);
  expect(preview).toEqual({
    "skills/follows": "updated",
    "skills/mode": "updated",
    "skills/gone": "removed",
    "skills/edited": "kept",
    "skills/gone-edited": "kept",
    "skills/first": "kept",
  });
  expect(read("skills/follows")).toBe("two");
  expect(existsSync(ours("skills/gone"))).toBe(false);
  for (const name of ["edited", "gone-edited", "first"]) expect(read(`skills/${name}`)).toBe("the agent's");
});

test("a skill's folder goes with its last file, and a file can take its place", async ({ machine }) => {
  const { theirs, sync } = await setUp(machine);
  put(theirs("skills/one/deep/file"), "text");
  await sync();
  rmSync(theirs("skills/one"), { recursive: true });
  put(theirs("skills/one"), "text");
  expect(await sync()).toEqual({ "skills/one/deep/file": "removed", "skills/one": "added" });
});

test.for(["sync", "launch"])(
  "[G11] a sync and a launch share a settings file, when the %s comes first",
  async (first, { machine, kandev }) => {
    const { theirs, ours, sync, read } = await setUp(machine);
    const settings = () => JSON.parse(read("settings.json"));
    const given = {
      model: "a",
      update: true,
      theme: "dark",
      font: 1,
      old: 1,
      hooks: { x: 1 },
      rules: { deny: ["rm"], allow: ["ls"] },
    };
    put(theirs("settings.json"), `\ufeff${JSON.stringify(given)}\r\n`);
    if (first === "launch") await kandev.act("fake", "report");
    await sync();
    expect({ update: false, ...settings() }).toEqual({ ...given, update: false });

    put(ours("settings.json"), { ...settings(), theme: "own", font: undefined, hooks: "off", added: 1 });
    const rules = { deny: ["rm", "dd"], allow: ["cat"] };
    put(theirs("settings.json"), { ...given, model: "b", theme: "light", old: undefined, rules });
    await kandev.act("fake", "report");

    expect(await sync()).toEqual({
      theme: "kept",
      font: "kept",
      "hooks.x": "kept",
      old: "removed",
      "rules.allow": "updated",
    });
    expect(settings()).toEqual({ model: "b", update: false, theme: "own", hooks: "off", added: 1, rules });
  },
);

test("a settings file that cannot be read, on either side, changes nothing", async ({ machine }) => {
  const { theirs, ours, sync, read } = await setUp(machine);
  const text = '{ "theme": "dark" } // mine\n';
  put(theirs("settings.json"), text);
  await sync();
  put(theirs("settings.json"), "{ half");
  expect(await sync()).toEqual({ "settings.json": "skipped" });
  expect(read("settings.json")).toBe(text);

  put(theirs("settings.json"), { theme: "light" });
  put(ours("settings.json"), "{ the agent's");
  expect(await sync()).toEqual({ "settings.json": "kept" });
  expect(read("settings.json")).toBe("{ the agent's");
});

test("[G12] no link that the agent planted is followed, to write or to remove", async ({ machine }) => {
  const { theirs, ours, sync } = await setUp(machine);
  for (const path of ["NOTES.md", "skills/a/gone", "skills/a/file"]) put(theirs(path), "one");
  await sync();
  const outside = join(machine.root, "outside");
  for (const name of ["gone", "file"]) put(join(outside, name), "one");
  const links = { "skills/a": outside, "NOTES.md": join(outside, "file"), "settings.json": join(outside, "new") };
  for (const [path, target] of Object.entries(links)) {
    rmSync(ours(path), { recursive: true, force: true });
    symlinkSync(target, ours(path));
  }
  rmSync(theirs("skills/a/gone"));
  for (const path of ["NOTES.md", "skills/a/file", "skills/fine", "settings.json"]) put(theirs(path), { two: 2 });
  const before = snapshot(outside);

  expect(await sync()).toEqual({
    "NOTES.md": "skipped",
    "settings.json": "skipped",
    "skills/a/gone": "skipped",
    "skills/a/file": "skipped",
    "skills/fine": "added",
  });
  expect(snapshot(outside)).toEqual(before);
});

test("[G10] the user's links are followed, but not to a login, out of a skill or in a circle", async ({ machine }) => {
  const { theirs, sync } = await setUp(machine);
  const skill = join(machine.root, "dotfiles/linked");
  put(join(skill, "SKILL.md"), "text");
  mkdirSync(theirs("skills/stowed"), { recursive: true });
  symlinkSync(skill, theirs("skills/linked"));
  symlinkSync(put(join(machine.root, "dotfiles/skills/stowed/SKILL.md"), "text"), theirs("skills/stowed/SKILL.md"));
  symlinkSync(put(theirs("auth.json"), { token: "made-up" }), theirs("skills/login"));
  symlinkSync(put(join(machine.home, "diary"), "private"), join(skill, "leak"));
  symlinkSync(skill, join(skill, "circle"));
  symlinkSync("nowhere", theirs("skills/dangling"));

  expect(await sync()).toEqual({
    "skills/linked/SKILL.md": "added",
    "skills/stowed/SKILL.md": "added",
    "skills/login": "skipped",
    "skills/linked/leak": "skipped",
    "skills/linked/circle": "skipped",
    "skills/dangling": "skipped",
  });
});
