import {
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, posix, relative } from "node:path";
import type { Executor, Target } from "../../index.js";
import { authFiles, installMuse } from "../stand-ins/muse.js";
import { expect, put, test } from "../support/fixture.js";
import { importLibrary } from "../support/machine.js";
import { publishLibrary, readJson, setUp } from "./support.js";

const link = { link: ".fake/lib", package: "extra-lib" };
const setup = { run: ["extra-setup"], package: "extra-lib", writes: ["paths.json"] };

/** `local`, but reporting another kind of place. Only for plans. */
async function placeLike(facts: Partial<Target>): Promise<Executor> {
  const local = (await importLibrary()).local();
  return { ...local, name: "elsewhere", inspect: async (...args) => ({ ...(await local.inspect(...args)), ...facts }) };
}

test("a launch has the add-on's packages and variables, in that home only, though its descriptor has gone", async ({
  machine,
  kandev,
}) => {
  const env = { EXTRA_LIB: "{{packages}}/extra-lib/index.js", OVERRIDDEN: "ours" };
  const { add, library, describe, home } = await setUp(machine, { packages: publishLibrary(machine), env });
  await add();
  rmSync(describe({}));
  const { stdout } = await kandev.act(["fake", "--env", "OVERRIDDEN=mine"], "run", {
    command: 'cat "$EXTRA_LIB"; echo $OVERRIDDEN',
  });
  expect(stdout).toBe('module.exports = "1.0.0";mine\n');
  for (const home of ["other", "temporary"])
    expect((await library.plan("fake", { home })).env).not.toHaveProperty("EXTRA_LIB");
  expect(await library.listAddons({ agent: "fake" })).toMatchObject([{ id: "extra", source: "missing" }]);
  await library.removeAddon("fake", "extra");
  expect(readdirSync(home)).toEqual([]);
});

test("[G7] links and recorded paths follow the tree through a repair, and `prune` drops it only after removal", async ({
  machine,
  kandev,
}) => {
  const { add, remove, home, library } = await setUp(machine, {
    packages: publishLibrary(machine),
    steps: [link, setup],
  });
  await add();
  const paths = readJson(join(home, "paths.json"));
  expect(paths.home).toBe(home);
  const first = realpathSync(paths.code);
  rmSync(join(first, "index.js"));
  expect(await kandev("verify", "fake")).toMatchObject({ exitCode: 1 });
  await machine.registry.stop();
  await kandev.json("repair", "fake");
  await library.prune();

  const { stdout } = await kandev.act("fake", "run", { command: `cat ~/.fake/lib/index.js ${paths.code}/index.js` });
  expect(stdout).toBe('module.exports = "1.0.0";'.repeat(2));
  const second = realpathSync(paths.code);
  expect(second).not.toBe(first);
  await remove();
  await library.prune();
  expect(existsSync(second)).toBe(false);
});

test("[G7] an agent that dies of a damaged add-on is started again after a repair", async ({ machine, kandev }) => {
  const { add, home } = await setUp(machine, { packages: publishLibrary(machine), steps: [link] });
  await add();
  const file = join(home, ".fake/lib/index.js");
  await machine.addNativeAgent({ settings: { requires: [relative(machine.bin, file)] } });
  rmSync(file);
  expect(await kandev.json("probe", "fake")).toMatchObject({ status: "ok" });
  expect(readFileSync(file, "utf8")).toContain("1.0.0");
});

test("[G5] a running agent keeps its add-on, and its tree", async ({ machine, kandev }) => {
  const { add, remove, home, library } = await setUp(machine, { packages: publishLibrary(machine), steps: [link] });
  await kandev.json("addon", "add", "fake", "extra");
  const agent = kandev.run("fake");
  await agent.act("report");
  await expect(remove()).rejects.toMatchObject({ code: "HOME_IN_USE" });
  const tree = realpathSync(join(home, ".fake/lib"));
  writeFileSync(join(tree, "added"), "");
  await library.repair();
  await library.prune();
  expect(existsSync(tree)).toBe(true);
  expect(await add()).toMatchObject({ operation: "unchanged" });
  await agent.close();
});

test("[G13] where the home is /root, its links and recorded paths lead to read-only mounts", async ({ machine }) => {
  const addon = { packages: publishLibrary(machine), steps: [setup], env: { EXTRA: "{{home}}/x" } };
  const { add, home, library } = await setUp(machine, addon);
  await add();
  const executor = await placeLike({ kind: "confined", layout: { home: "/root", temp: "/tmp", store: "/store" } });
  const { mounts, env } = await library.plan("fake", { executor });
  expect(env.EXTRA).toBe("/root/x");
  const entrance = join(home, ".addons/extra");
  for (const seen of ["/root", home]) {
    expect(mounts).toContainEqual(expect.objectContaining({ source: home, target: seen, writable: true }));
    const target = posix.resolve(seen, ".addons", readlinkSync(entrance));
    expect(mounts).toContainEqual(expect.objectContaining({ source: realpathSync(entrance), target, writable: false }));
  }
});

test("a remote executor is refused for a home with add-ons", async ({ machine }) => {
  const { add, library } = await setUp(machine, { env: { A: "1" } });
  const refusal = { code: "UNSUPPORTED", message: expect.stringContaining("extra") };
  const executor = await placeLike({ kind: "remote" });
  await expect(add({ executor })).rejects.toMatchObject(refusal);
  await add();
  await expect(library.plan("fake", { executor })).rejects.toMatchObject(refusal);
});

test("a home that has moved from under recorded paths is refused until the add-on is added again", async ({
  machine,
}) => {
  const { add } = await setUp(machine, { steps: [{ write: "where", text: "{{home}}" }] });
  await add();
  const dir = `${machine.dir}-moved`;
  renameSync(machine.dir, dir);
  machine.env.KANDEV_AGENT_DIR = dir;
  const library = await machine.open();
  await expect(library.plan("fake")).rejects.toMatchObject({
    hint: "Run `kandev agent addon add fake extra --home default`",
  });
  await library.addAddon("fake", "extra");
  expect(readFileSync(join(dir, "homes/fake/default/where"), "utf8")).toBe((await library.plan("fake")).env.HOME);
});

test("[G10] [G12] a borrowed CLI comes with its path, its login and its minimum version", async ({
  machine,
  kandev,
}) => {
  const borrows = [{ agent: "muse", minimum: "1.4.14", env: "MUSE", credentials: true }];
  const { add, remove, library, home } = await setUp(machine, { borrows });
  await expect(add()).rejects.toMatchObject({
    code: "NATIVE_CLI_MISSING",
    hint: expect.stringContaining("muse-acp --native"),
  });
  const muse = await installMuse(machine.bin, { version: "1.4.14" });
  put(join(machine.home, ".config/muse/auth.json"), authFiles.loggedIn());
  await add();
  expect((await kandev.act("fake", "report")).env).toMatchObject({ MUSE: muse, MUSE_NO_AUTO_UPDATE: "1" });
  const login = join(home, ".config/muse/auth.json");
  expect(readFileSync(login, "utf8")).toBe(authFiles.loggedIn());
  machine.env.META_API_KEY = "made-up-key";
  expect((await (await machine.open()).plan("fake")).env.META_API_KEY).toBe("***");

  await installMuse(machine.bin, { version: "1.4.12" });
  await expect(library.plan("fake")).rejects.toMatchObject({
    message: expect.stringMatching(/^extra needs `muse` 1.4.14 or newer/),
  });
  await remove();
  expect(existsSync(login)).toBe(false);
});

test("[G10] [G11] [G12] an add-on's own credentials come along, masked, and never the agent's", async ({
  machine,
  kandev,
}) => {
  machine.env.STORE_ID = "made-up-store-id";
  const { add, remove, describe, library, home } = await setUp(machine, {
    credentials: { env: ["STORE_ID"], files: [".store/login"] },
  });
  put(join(machine.home, ".store/login"), "made-up");
  await add();
  expect((await kandev.act("fake", "run", { command: "echo $STORE_ID; cat ~/.store/login" })).stdout).toBe(
    "made-up-store-id\nmade-up",
  );
  expect((await library.plan("fake")).env.STORE_ID).toBe("***");
  await remove();
  expect(existsSync(join(home, ".store/login"))).toBe(false);

  await machine.addNativeAgent({ descriptor: { credentials: { keys: [{ env: "KEY" }], files: [{ path: "auth" }] } } });
  for (const fields of [
    { env: { KEY: "x" } },
    { credentials: { env: ["KEY"] } },
    { credentials: { files: ["auth"] } },
  ]) {
    describe(fields);
    await expect(add()).rejects.toMatchObject({ code: "INVALID_CONFIG", message: expect.stringContaining("who pays") });
  }
});

test("the agent runs on a Node that fits the add-on, or not at all", async ({ machine }) => {
  const { add } = await setUp(machine, { node: ">=98" });
  await expect(add()).rejects.toMatchObject({
    code: "NODE_TOO_OLD",
    message: expect.stringMatching(/^extra needs Node >=98/),
  });
  await machine.addAgent();
  const node = put(join(machine.bin, "node"), '#!/bin/sh\necho "98.0.0 $0"\n');
  await add();
  const library = await machine.open();
  expect((await library.plan("fake")).argv[0]).toBe(node);
  expect((await library.plan("fake", { home: "bare" })).argv[0]).toBe(process.execPath);
});

test("nothing of an add-on outlives its home", async ({ machine }) => {
  const { add, library, home, homes } = await setUp(machine, {
    env: { EXTRA: "on" },
    steps: [{ write: "a", text: "" }],
  });
  await add();
  await library.removeHome("fake");
  expect(readdirSync(homes)).toEqual([]);
  await add();
  rmSync(home, { recursive: true });
  expect((await library.plan("fake")).env).not.toHaveProperty("EXTRA");
});

test("a damaged record stops the launch, and says how to mend it", async ({ machine }) => {
  const { add, library, homes } = await setUp(machine, { env: { EXTRA: "on" } });
  await add();
  writeFileSync(join(homes, ".default.addons/addons.json"), "{");
  await expect(library.plan("fake")).rejects.toMatchObject({
    code: "STATE_CORRUPT",
    hint: expect.stringContaining("rm -r"),
  });
});
