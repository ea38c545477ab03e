import { randomBytes } from "node:crypto";
import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { removeTree } from "../../base/remove.js";
import { expect, put, test } from "../support/fixture.js";
import { fileIn, pinsOf, release, stored } from "../versions/support.js";

const VERSIONS = ["1.0.0", "2.0.0", "3.0.0", "4.0.0"];
const KILLS_EACH = 10;
const AS_IT_IS = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };

/** Counts the calls that change the disk, and sends SIGKILL before the one that KILL_AT names. A clock would mostly hit start-up. */
const KILLER = `
  const fs = require("node:fs");
  let changes = 0;
  for (const name of ["mkdirSync", "writeFileSync", "renameSync", "rmSync", "rmdirSync", "symlinkSync", "fsyncSync", "unlinkSync", "linkSync"]) {
    const real = fs[name];
    fs[name] = (...args) => {
      if (++changes === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
      return real(...args);
    };
  }
  process.on("exit", () => fs.writeSync(2, "changes=" + changes));
`;

test("[G5] [F5] after SIGKILL at 50 seeded moments of install, pin, repair, prune and import, the next launch works unaided", async ({
  machine,
  kandev,
  registry,
}) => {
  registry.publish({ name: "dep", version: "1.0.0", files: { "blob.bin": randomBytes(300_000) } });
  const more = { manifest: { dependencies: { dep: "1.0.0" } }, settings: { requires: ["lazy.cjs"] } };
  await machine.addAgent({ package: more });
  for (const version of VERSIONS.slice(1)) await release(machine, version, more);
  const library = await machine.open();
  await library.exportBundle("agents.tar", { agents: ["fake@2.0.0"] });
  const NODE_OPTIONS = `--require ${put(join(machine.root, "killer.cjs"), KILLER)}`;
  const launched = async (offline: boolean) => (await library.probe("fake", { offline })).version;

  const install = (version: string) => kandev.json("install", `fake@${version}`);
  const pinBoth = async () => {
    for (const version of ["3.0.0", "1.0.0"]) await kandev.json("pin", "fake", version, "--no-probe");
  };
  // Each starts at 1.0.0, and leaves that or `after` in force.
  const scenes = [
    { args: ["install", "fake"], prepare: async () => {} },
    { args: ["pin", "fake", "2.0.0"], prepare: pinBoth, after: "2.0.0" },
    { args: ["repair"], prepare: async () => appendFileSync(fileIn((await install("1.0.0")).path, "lazy.cjs"), "(") },
    {
      args: ["prune"],
      prepare: () =>
        pinBoth()
          .then(() => install("2.0.0"))
          .then(() => install("4.0.0")),
    },
    { args: ["bundle", "import", "agents.tar"], prepare: pinBoth, after: "2.0.0" },
  ];
  const fractions = fc.sample(fc.nat(999), { seed: 20270102, numRuns: scenes.length * KILLS_EACH, unbiased: true });
  const outcomes = new Set<string>();
  for (const { args, prepare, after } of scenes) {
    for (const path of ["data", "cache", "config/pins.json"]) removeTree(join(machine.dir, path));
    await prepare();
    const prepared = join(machine.root, args[0]!);
    cpSync(machine.dir, prepared, AS_IT_IS);
    const runUntil = (change: number) => {
      removeTree(machine.dir);
      cpSync(prepared, machine.dir, AS_IT_IS);
      return kandev.with({ env: { NODE_OPTIONS, KILL_AT: String(change) } })(...args);
    };
    const whole = await runUntil(0);
    expect(whole, whole.stderr).toMatchObject({ exitCode: 0 });
    const changes = Number(/changes=(\d+)/.exec(whole.stderr)![1]);
    for (let slice = 0; slice < KILLS_EACH; slice++) {
      const change = 1 + Math.floor(((slice + fractions.pop()! / 1000) / KILLS_EACH) * (changes - 1));
      const moment = `${args.join(" ")} at change ${change} of ${changes}`;
      expect(await runUntil(change), moment).toMatchObject({ signal: "SIGKILL" });
      const version = await launched(args[0] !== "install");
      expect(["1.0.0", after], moment).toContain(version);
      outcomes.add(`${version}`);
      expect(await library.verify(), moment).toMatchObject({ ok: true });
      expect(await library.pin("fake", "2.0.0", { probe: false }), moment).toMatchObject({ previous: "1.0.0" });
      await library.prune();
      const left = readdirSync(join(machine.dir, "data/store/v1"), { recursive: true, encoding: "utf8" });
      expect(left.filter((path) => path.endsWith("/tree")).sort(), moment).toEqual(
        ["1.0.0", "2.0.0"].map((kept) => expect.stringContaining(`fake-acp@${kept}`)),
      );
    }
  }
  expect([...outcomes]).toEqual(["1.0.0", "2.0.0"]);
});

test("[G5] [F23] sixteen cold launches at once all succeed, and download each tarball once", async ({
  machine,
  kandev,
  registry,
}) => {
  registry.publish({ name: "dep", version: "1.0.0" });
  await machine.addAgent({ package: { manifest: { dependencies: { dep: "1.0.0" } } } });
  const reports = await Promise.all(Array.from({ length: 16 }, () => kandev.act("fake", "report")));
  expect(new Set(reports.map(({ script }) => script)).size).toBe(1);
  expect(registry.downloads.sort()).toEqual(["/dep/-/dep-1.0.0.tgz", "/fake-acp/-/fake-acp-1.0.0.tgz"]);
});

test("twelve operators who pin at once, beside two prunes, lose no change and no tree", async ({
  machine,
  kandev,
  registry,
}) => {
  const ids = ["a", "b", "c", "d", "e", "f"];
  for (const id of ids) {
    await machine.addAgent({ id });
    for (const version of ["2.0.0", "3.0.0"]) await release(machine, version, { name: `${id}-acp` });
  }
  const pins = ids.flatMap((id) => ["2.0.0", "3.0.0"].map((version) => kandev.json("pin", id, version, "--no-probe")));
  await Promise.all([...pins, kandev.json("prune"), kandev.json("prune")]);
  await registry.stop();
  for (const id of ids) {
    const { pinned, previous } = pinsOf(machine)[id];
    expect([pinned.version, previous.version].sort()).toEqual(["2.0.0", "3.0.0"]);
  }
  expect(stored(machine)).toEqual(ids.flatMap((id) => [`${id}-acp@2.0.0`, `${id}-acp@3.0.0`]));
});
