import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, put, test } from "../support/fixture.js";
import { isRunning, snapshot, until } from "../support/observe.js";
import { contents, publishLibrary, setUp, shell } from "./support.js";

const first = [
  { write: "a/new.txt", text: "new" },
  { merge: "b/settings.json", json: { list: ["ours"] } },
];

test.for([
  ["a command fails", shell("echo it is forbidden >&2; exit 3", "x"), "ADDON_FAILED", /code 3.*it is forbidden/s],
  ["a command hangs", { ...shell("sleep 60", "x"), timeoutSeconds: 0.1 }, "ADDON_FAILED", /within 0.1 s/],
  ["a command is missing", { run: ["no-such-program"], writes: ["x"] }, "ADDON_FAILED", /not on PATH/],
  ["a file is the user's", { write: "mine.txt", text: "ours" }, "ADDON_FAILED", /would replace .*mine.txt/],
  ["a folder is the user's file", { write: "mine.txt/x", text: "ours" }, "ADDON_FAILED", /would replace .*mine.txt/],
  ["two steps write one path", { write: "a/new.txt/x", text: "" }, "ADDON_FAILED", /steps/],
  ["a key has another type", { merge: "b/settings.json", json: { text: [1] } }, "ADDON_FAILED", /`text`.* a list/],
  ["a file is not JSON", { merge: "mine.txt", json: { a: 1 } }, "INVALID_CONFIG", /default.mine.txt is not JSON/],
  ["a binary names the stage", shell("printf '\\0%s' $HOME > bin", "bin"), "ADDON_FAILED", /is not text/],
] as const)("when %s, the home is left as it was", async ([, step, code, message], { machine }) => {
  const { add, home, homes, inHome, describe } = await setUp(machine);
  describe({ steps: [...first, step] });
  inHome("mine.txt", "mine");
  inHome("b/settings.json", { text: "mine" });
  const before = snapshot(home);
  await expect(add()).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(snapshot(home)).toEqual(before);
  expect(readdirSync(homes)).toEqual(["default"]);
});

test("[G5] [G14] after SIGKILL in a command, the home is as it was and the next command cleans up", async ({
  machine,
  kandev,
}) => {
  const mark = join(machine.root, "pid");
  const { home, homes, inHome, add, describe } = await setUp(machine, {
    steps: [...first, shell(`echo $$ > ${mark}; exec sleep 60`, "x")],
  });
  inHome("b/settings.json", { mine: 1 });
  const before = snapshot(home);
  const adding = kandev.start("addon", "add", "fake", "extra");
  const pid = await until(() => Number(readFileSync(mark, "utf8")));
  adding.child.kill("SIGKILL");
  await adding.exited;
  expect(snapshot(home)).toEqual(before);

  describe({ steps: first });
  expect(await add()).toMatchObject({ operation: "added" });
  expect(isRunning(pid)).toBe(false);
  expect(readdirSync(homes).filter((name) => name.includes("stage"))).toEqual([]);
});

/** Makes the CLI die just after it has renamed something into that folder. */
const dieAfter = (folder: string) => `const fs = require("node:fs"), rename = fs.renameSync;
fs.renameSync = (from, to) => { rename(from, to); if (fs.realpathSync(require("node:path").dirname(to)) === ${JSON.stringify(folder)}) process.kill(process.pid, "SIGKILL"); };`;

test.for(["add", "remove"])(
  "[G5] after SIGKILL between two renames of `%s`, the next launch finds the home without the add-on",
  async (verb, { machine, kandev }) => {
    const steps = [...first, { merge: "c.json", json: { a: 1 } }, { write: "d", text: "" }];
    const { home, inHome, add } = await setUp(machine, { steps, env: { EXTRA: "on" } });
    inHome("b/settings.json", { mine: 1 });
    inHome("c.json", {});
    const before = contents(home);
    if (verb === "remove") await add();
    const env = { NODE_OPTIONS: `--require ${put(join(machine.root, "die.cjs"), dieAfter(join(home, "b")))}` };
    expect(await kandev.with({ env })("addon", verb, "fake", "extra")).toMatchObject({ signal: "SIGKILL" });
    expect(existsSync(join(home, "a/new.txt"))).toBe(true);

    expect((await kandev.act("fake", "report")).env).not.toHaveProperty("EXTRA");
    expect(contents(home)).toEqual(before);
  },
);

test("an abort ends the command", async ({ machine }) => {
  const mark = join(machine.root, "pid");
  const { add, home } = await setUp(machine, { steps: [shell(`echo $$ > ${mark}; exec sleep 60`, "x")] });
  const abort = new AbortController();
  const failed = expect(add({ signal: abort.signal })).rejects.toThrow("enough");
  const pid = await until(() => Number(readFileSync(mark, "utf8")));
  abort.abort(new Error("enough"));
  await failed;
  expect([isRunning(pid), existsSync(home)]).toEqual([false, false]);
});

test("of several adds at once, one does the work", async ({ machine }) => {
  const { add } = await setUp(machine, { steps: [...first, shell("echo $$ > x", "x")] });
  const results = await Promise.all([add(), add(), add()]);
  expect(results.map(({ operation }) => operation).sort()).toEqual(["added", "unchanged", "unchanged"]);
});

test("a dry run writes nothing at all, and asks no registry", async ({ machine, kandev }) => {
  const steps = [...first, shell("echo > x", "x")];
  const { add } = await setUp(machine, { packages: publishLibrary(machine), steps });
  let before = snapshot(machine.root);
  expect((await kandev("addon", "add", "fake", "extra", "--dry-run")).stdout).toMatch(
    /^Would add extra .*install extra-lib@1.0.0.*write a\/new.txt.*merge into b\/settings.json.*run `sh/s,
  );
  expect(snapshot(machine.root)).toEqual(before);
  expect(machine.registry.requests).toEqual([]);

  await add();
  before = snapshot(machine.root);
  const removal = await kandev.json("addon", "remove", "fake", "extra", "--dry-run");
  expect(removal).toMatchObject({ operation: "removed", dryRun: true, steps: expect.arrayContaining(["delete a"]) });
  expect(snapshot(machine.root)).toEqual(before);
});

test.for(["a", "b", "b/settings.json", "out", "out/file"])(
  "[G12] a link at %s is not followed",
  async (path, { machine }) => {
    const { add, remove, home } = await setUp(machine, {
      steps: [...first, shell("mkdir -p out; echo ours > out/file", "out")],
    });
    const outside = join(machine.root, "outside");
    put(join(outside, "new.txt"), "new");
    put(join(outside, "file"), "ours\n");
    const file = put(join(outside, "settings.json"), { list: ["ours"] });
    const before = snapshot(outside);
    const link = () => {
      rmSync(join(home, path), { recursive: true, force: true });
      mkdirSync(dirname(join(home, path)), { recursive: true });
      symlinkSync(path.includes("/") ? file : outside, join(home, path));
    };
    link();
    await expect(add()).rejects.toMatchObject({ code: "UNSAFE_HOME" });
    rmSync(join(home, path));
    await add();
    link();
    expect((await remove()).kept).toContain(path);
    expect(snapshot(outside)).toEqual(before);
  },
);
